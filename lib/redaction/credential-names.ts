/** Stands in for a value. No object or key can have this name, so it never reads as a reference. */
export const MASK = '[redacted]';

/** How the name of a credential ends. */
export const CREDENTIAL_ENDING =
  '(?:pass(?:word|wd|phrase|code)?s?|pwd|secret|token|credentials?|authorization|cookie|' +
  '(?:api|access|secret|private|account|license|master|signing|encryption|shared|auth|routing|' +
  'integration|client)[-_.]?key(?:[-_.]?(?:data|base))?|dockerconfigjson|' +
  'password[-_]?hash|secret[-_]?(?:value|string))';

const ENDS_LIKE_CREDENTIAL = new RegExp(`${CREDENTIAL_ENDING}$`, 'i');
const ENDS_IN_PASS = /pass(?:es|s)?$/i;
const PASS_AS_A_WORD = /(?:^|[-_.])(?:pass|PASS)$|[a-z]Pass$|(?:store|key|require|bind)pass$/;
const NOT_A_CREDENTIAL =
  /(?:page|next|continue|continuation|idempotency|sync|bound)[-_.]?token$|^PWD$|^routingKey$/i;
const MAY_NAME_AN_OBJECT = /(?:secret|credentials?|authorization)$/i;
const OAUTH_SECRET =
  /(?:client|shared|api|app|consumer|signing|cookie|session|jwt|hmac)[-_.]?secret$/i;

/**
 * - `value`: whatever it holds is a credential
 * - `name-or-value`: such as `tlsSecret`, which usually holds the name of a Secret
 */
export type Sensitivity = 'none' | 'value' | 'name-or-value';

function classify(name: string): Sensitivity {
  const ending = name.slice(-40);
  if (!ENDS_LIKE_CREDENTIAL.test(ending) || NOT_A_CREDENTIAL.test(ending)) return 'none';
  if (ENDS_IN_PASS.test(ending) && !PASS_AS_A_WORD.test(ending)) return 'none';
  return MAY_NAME_AN_OBJECT.test(ending) && !OAUTH_SECRET.test(ending) ? 'name-or-value' : 'value';
}

const MAX_REMEMBERED = 20_000;
const MAX_REMEMBERED_LENGTH = 100;
const remembered = new Map<string, Sensitivity>();

/** The same few keys come up in every object, so answers are remembered. */
export function sensitivityOf(name: string): Sensitivity {
  let sensitivity = remembered.get(name);
  if (sensitivity === undefined) {
    sensitivity = classify(name);
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    if (name.length <= MAX_REMEMBERED_LENGTH) remembered.set(name, sensitivity);
  }
  return sensitivity;
}

const SWITCH = /^(?:true|false|null|<?nil>?|none|enabled|disabled|yes|no|)$/i;
const OBJECT_NAME = /^(?:[a-z0-9-]{1,63}\/)?[a-z0-9][a-z0-9.-]{0,252}$/;
const RANDOM_LOOKING = /^(?=.*\d)[a-z0-9]{20,}$/;

/** Whether a value of that sensitivity has to be masked. */
export function isCredential(sensitivity: Sensitivity, value: string): boolean {
  if (sensitivity === 'none' || value === MASK || SWITCH.test(value)) return false;
  return sensitivity === 'value' || !OBJECT_NAME.test(value) || RANDOM_LOOKING.test(value);
}
