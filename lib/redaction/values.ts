// What can be told about a value from its looks: that it is ordinary words, or that it was made to
// be hard to guess.
import { wordSet } from '@/lib/model/words';
import type { Role } from './field-roles';

/** Stands in for a credential. No object can have this name, so it never reads as a reference. */
export const MASK = '[redacted]';
export const MASKS = /\[(?:redacted|withheld-\d{5})\]/g;

/**
 * Stands in for text that could not be shown to be safe. The checksum lets a diff show a change.
 * It has only 16 bits, so that a great many guesses at the text match it.
 */
export function withheld(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return `[withheld-${String((hash ^ (hash >>> 16)) & 0xffff).padStart(5, '0')}]`;
}

const hasBothCases = (word: string): boolean => /[a-z]/.test(word) && /[A-Z]/.test(word);

/** Random letters change between capitals, small letters and digits far more often than words do. */
export function isRandom(run: string): boolean {
  if (run.length < 16 || !hasBothCases(run)) return false;
  const sample = run.slice(0, 200);
  return sample.length < 3 * (sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0);
}

/** Terms and quantities that have a digit in them. */
const TERM =
  /^(?:s3|k8s|ec2|oauth2)(?=[A-Z])|EC2|S3|K8s|IPv[46]|Route53|OAuth2|X509|Base64|SHA\d+|PKCS\d+|V\d$|^\d+[KMGT]i$/g;

function isGenerated(run: string): boolean {
  return (hasBothCases(run) && /\d/.test(run.replace(TERM, ''))) || isRandom(run);
}

/** It holds something like a password or a key: both cases with a digit, or random letters. */
export function looksGenerated(text: string): boolean {
  return text.match(/[A-Za-z0-9]{8,}/g)?.some(isGenerated) ?? false;
}

/** A key in hex looks just like a commit or a digest, so only its field can tell. */
export function isLongHex(text: string): boolean {
  return text.length >= 24 && /^[a-z0-9]+$/.test(text) && /\d/.test(text);
}

const PLAIN_RUNS = [
  /.{1,5}/,
  // A word or an identifier, with at most a short acronym at each end and a digit after it.
  /[A-Z]{0,5}[a-z]+(?:[A-Z][a-z]+)*[A-Z]{0,4}\d?|[A-Z]+/,
  // A number, a quantity or a duration.
  /\d{1,12}[A-Za-z]{0,3}|(?:\d{1,4}[hms]){2,3}/,
  /v\d(?:alpha|beta)\d|(?:sha|base|utf|aes|rsa|x)\d{2,4}/,
];
const PLAIN_RUN = new RegExp(`^(?:${PLAIN_RUNS.map(({ source }) => source).join('|')})$`);
const LONGEST_WORD = 40;
const IMAGE = /^[a-z0-9.-]+(?::\d+)?(?:\/[a-z0-9._-]+)+[:@][\w.-]+(?:@sha256)?(?::[0-9a-f]+)?$/;
const USER_AND_PASSWORD = /^(?!system:|arn:)[^/]*[\w*]:(?!latest$)[A-Za-z][^.:/]*$/;

function isPlainWord(word: string): boolean {
  if (word.length > 300) return false;
  if (IMAGE.test(word)) return true;
  if (USER_AND_PASSWORD.test(word)) return false;
  const runs = word.match(/[A-Za-z0-9]+/g) ?? [];
  return runs.every(
    (run) =>
      run.length <= LONGEST_WORD && PLAIN_RUN.test(run.replace(TERM, 'Term')) && !isRandom(run),
  );
}

/** Most text is of this sort, which one pass can tell. */
const WORDS_AND_NUMBERS = /^(?:(?:[A-Z]?[a-z]{1,15}|\d{1,12})(?:[ ,.-]+|$)){1,100}$/;

/** It holds only ordinary words, numbers, paths and images. */
export function isPlain(text: string): boolean {
  if (WORDS_AND_NUMBERS.test(text)) return true;
  return text.split(/[\s"'`=,;()[\]{}<>|]+/).every(isPlainWord);
}

const CAMEL_CASE = /^(?:[A-Z]+|[A-Z]{0,5}[a-z]+(?:[A-Z]{1,5}[a-z]+)*[A-Z]{0,5})$/;

/** Unlike a name in Kubernetes, it mixes the cases, and it does so as no word or identifier does. */
export function isPasswordLike(word: string): boolean {
  return looksGenerated(word)
    ? !isPlain(word)
    : /^[A-Za-z]{8,}$/.test(word) && !CAMEL_CASE.test(word);
}

/** The words of scripts and settings that are too well known to be anyone's secret. */
const COMMON_WORDS = wordSet(`
  access account address admin alert allow already always annotate anonymous application apply
  archive assert automatic available backend backup basic before binary bootstrap branch bucket
  build bundle cache cannot certificate change channel check client cluster command commit complete
  config configmap configuration configure connect connection console container context continue
  control controller create credential critical current custom daemonset data database debug declare
  default delete deploy deployment describe destination development direct directory disable domain
  download enable endpoint engine environment error event example execute exist export external
  failure false file filter finish forever format function gateway generic global grant group header
  health hostname import include incoming ingress insecure insert install instance integration
  interface internal interval kubeconfig kubectl kubernetes label large latest leader level license
  limit listen local localhost location login manager manual master medium message metadata method
  metric migrate missing module monitoring mysql namespace network never node notification number
  object operator option output override package passthrough password patch pipefail platform policy
  postgres postgresql prefer primary print private privilege process production profile project
  prometheus protocol provider proxy public query queue readonly ready redact region registry release reload
  remote remove replace replica request require resource response restart restore result retry return
  rollout route runner running schema script secret select server service serviceaccount session
  setting single source staging standalone standard start statefulset status stderr stdout storage
  stream strict string succeed success system table target template timeout token trigger unconfined update
  upgrade upload username validate value variable verbose verify version volume wait warning webhook
  worker write`);

/** Nothing tells such a word from a weak password, except that everybody uses the common ones. */
export function isUncommonWord(word: string): boolean {
  if (!/^[A-Za-z]{6,}\d{0,4}$/.test(word)) return false;
  const lower = word.toLowerCase();
  return ![/$/, /[sd]$/, /(?:e[sd]|ing)$/].some((ending) =>
    COMMON_WORDS.has(lower.replace(ending, '')),
  );
}

const SWITCH =
  /^(?:true|false|null|<?nil>?|none|enabled|disabled|yes|no|on|off|required|optional|ready|failed|pending|valid|invalid|expired|)$/i;
/** A mask, or a variable or template that is filled in elsewhere. */
const PLACEHOLDER =
  /^(?:\[redacted\]|\[withheld-\d{5}\]|\*+|\$\{[\w.]+\}|\$\([\w.-]+\)|\$[A-Z_]+|\{\{[^{}"']*\}\}|<[a-z -]+>)$/;
/** With its namespace. */
export const LONGEST_OBJECT_NAME = 320;
const OBJECT_NAME = /^(?:[a-z0-9-]{1,63}\/)?[a-z0-9][a-z0-9.-]{0,252}$/;
const TYPICAL_OF_A_NAME = /\/|(?:^|-)(?:tls|ca|certs?|creds|credentials|config)(?:-|$)/;
const PASSWORD_SYMBOL = /\w[!#$%^&*+~]+(?:\w|$)/;
const FILE = /^(?:\/[a-z][\w.-]*){2,}$/;

/** One word could as well be a password, so a name must have several or a typical one. */
function readsAsName(value: string): boolean {
  if (!OBJECT_NAME.test(value) || isLongHex(value)) return false;
  return TYPICAL_OF_A_NAME.test(value) || (/[-.]/.test(value) && isPlain(value));
}

/** Whether a value must be masked, given the role of its field. */
export function isCredential(role: Role, value: string): boolean {
  if (role === 'other' || role === 'identifier' || role === 'prose') return false;
  if (SWITCH.test(value) || PLACEHOLDER.test(value)) return false;
  if (value.length > LONGEST_OBJECT_NAME) return true;
  if (FILE.test(value) && isPlain(value)) return false;
  if (role === 'credential') return true;
  if (role === 'secret-or-name')
    return !value.split(',').every(readsAsName) && !/^\d{1,4}$/.test(value);
  if (role === 'reference' && OBJECT_NAME.test(value)) return isLongHex(value);
  return !isPlain(value) || PASSWORD_SYMBOL.test(value);
}
