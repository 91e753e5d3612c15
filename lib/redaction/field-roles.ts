import { memoised, splitWords, wordSet } from '@/lib/model/words';

/**
 * What the name of a field, flag, header or variable says about its value.
 *
 * - `credential`: the value is one, as under `password`.
 * - `secret-or-name`: a credential or the name of a Secret, as under `secret`.
 * - `doubtful`: often a harmless word, but sometimes a credential, as under `auth` or `routingKey`.
 * - `reference`: the name of a Secret, as under `existingSecret`.
 * - `identifier`: a name, an id, an image or a version, which may look random and is still public.
 * - `prose`: text that is written to be read, such as a message or a query.
 */
export type Role =
  'credential' | 'secret-or-name' | 'doubtful' | 'reference' | 'identifier' | 'prose' | 'other';

/** Every name that may hold a credential contains one of these, so text is searched for them. */
export const CREDENTIAL_HINT =
  'pass|pw|secret|token|key|cred|auth|cookie|bearer|jwt|hmac|psk|salt|pepper|licen[sc]e|' +
  'signature|session|login|community|mnemonic|dockerc|kubeconfig|\\bpin\\b|_pat\\b';

/** These say how a value is written, and not what it is: `passwordBase64` is a password. */
const ENCODINGS = wordSet(`
  b base enc encoded encrypted hashed hex json yaml pem raw plain plaintext text string str bytes
  data value values content contents literal inline confirm confirmation`);

// The patterns below are matched against a name's lower-case words, with spaces between them.
const PASSWORD = new RegExp(
  '(?:(?:pass|priv|auth) ?phrase|(?:join|invite|activation|recovery) code|' +
    'pass ?(?:word|wd|phrase|code)s?(?: hash)?|pwd|(?:^| |root|bind|admin|db|user)(?:pw|pass)|' +
    '(?:store|key|require|pg|ssh)pass|master ?auth|(?:^| )(?:pin|psk|pat|salt|pepper|jwt|hmac)|' +
    'tokens?|bearer|authorization|cookie|mnemonic|community|keytab|docker ?(?:configjson|cfg))$',
);
const SECRET_KEY = new RegExp(
  '(?:api|app|application|access|secret|private|priv|account|licen[sc]e|master|signing|encryption|' +
    'shared|auth|integration|client|service|subscription|admin|session|unseal|gossip|ingest|' +
    'write|deploy|hmac|jwt|aes|fernet|tls|ssl) ?keys?$',
);
const NOT_A_PASSWORD =
  /(?:^| )(?:(?:page|next|continue|continuation|idempotency|sync|bound|max|min|num) ?tokens?|proxy pass)$/;
/** `passwordKey` and `existingSecretKey` say under which key of a Secret a credential is. */
const KEY_OF_A_SECRET = /(?:existing|password|token|credentials?|auth) secret .*keys?$/;
const SECRET_ITSELF = new RegExp(
  '(?:client|shared|api|app|consumer|signing|cookie|session|jwt|hmac|hook|csrf|totp|otp|radius|' +
    'encryption|github|gitlab|bitbucket|rpc) ?secret$',
);
const NAME_OF_A_SECRET = new RegExp(
  '^existing |(?:^| )(?:tls|ssl|ca|certs?|certificate|pull|creds|credentials?|auth|connection|' +
    'config|configuration|kubeconfig|license|password|token|key|keystore|truststore|user|' +
    'db|database|env|from) secrets?$',
);
const SECRET_OR_NAME = /(?:secrets?|credentials?|creds|secure|secrets? (?:env|vars|id|files))$/;
const DOUBTFUL = new RegExp(
  '(?:.keys?|keyring|macaroon|^private|auth|authentication|licen[sc]e|signature|session(?:id)?|kubeconfig|(?:^| )seed|' +
    '^(?:keys?|encrypt|users|accounts?|login)|(?:^|auth )user ?info|(?:hook|(?:^| )ping|heartbeat)(?: ur[li])?)$',
);
const PUBLIC = /(?:service account|config ?map|claim|public key)s?$/;
const MENTION = /(?:^| )(?:pass(?:word|wd|phrase)s?|pwd|secrets?|tokens?|credentials?|api ?key) /;

const IDENTIFIERS = wordSet(`
  name namespace id uid uuid arn ref reference kind group version tag image digest revision commit
  sha hash checksum fingerprint branch chart repository repo type class region zone host hostname
  bucket role status phase state schedule cron timezone identity link finalizer resource action
  algorithm cipher suite sku size username guid identifier alert`);
const PROSE = wordSet(
  'message msg reason note description summary title error expr expression query regex',
);
/** After a word such as `password` these name a setting, as in `passwordFile`. */
const SETTINGS = wordSet(`
  file path dir url uri endpoint policy mode source provider method format length ttl seconds
  interval timeout time timestamp at expiry expiration lifetime duration period audience issuer
  header field prefix suffix template selector store engine mount label annotation count port user
  level database protocol scheme strategy driver backend`);

const isAmong = (words: ReadonlySet<string>, word: string): boolean =>
  words.has(word) || words.has(word.replace(/e?s$/, '')) || words.has(word.replace(/s$/, ''));

export function isSetting(name: string): boolean {
  return isAmong(SETTINGS, splitWords(name).at(-1) ?? '');
}

function classify(name: string): Role {
  if (name === 'PWD' || name === 'OLDPWD') return 'other';
  const written = splitWords(name.slice(name.lastIndexOf('/') + 1)).filter(
    (word) => !/^\d/.test(word),
  );
  const words = written.slice(0, written.findLastIndex((word) => !ENCODINGS.has(word)) + 1);
  const [phrase, last = ''] = [words.join(' '), words.at(-1)];

  if (PUBLIC.test(phrase) || name.startsWith('checksum/')) return 'identifier';
  if (NOT_A_PASSWORD.test(phrase)) return 'other';
  if (KEY_OF_A_SECRET.test(phrase)) return 'doubtful';
  if (NAME_OF_A_SECRET.test(phrase) && words.length === written.length) return 'reference';
  if (PASSWORD.test(phrase) || SECRET_KEY.test(phrase) || SECRET_ITSELF.test(phrase)) {
    return 'credential';
  }
  if (SECRET_OR_NAME.test(phrase)) {
    return words.length < written.length ? 'credential' : 'secret-or-name';
  }
  if (DOUBTFUL.test(phrase)) return 'doubtful';
  if (isAmong(IDENTIFIERS, last)) return 'identifier';
  if (isAmong(PROSE, last)) return 'prose';
  return MENTION.test(phrase) && !isAmong(SETTINGS, last) ? 'doubtful' : 'other';
}

const LONGEST_NAME = 100;
const remembered = memoised(classify);

export function roleOf(name: string): Role {
  return remembered(name.length > LONGEST_NAME ? name.slice(-LONGEST_NAME) : name);
}

export function isSensitive(role: Role): boolean {
  return role === 'credential' || role === 'secret-or-name' || role === 'doubtful';
}

const VARIABLE = /^[A-Z][A-Z0-9_]*$/;
const HARMLESS_KEY =
  /(?:PUBLIC|PARTITION|SORT|CACHE|ROUTING|LABEL|TOPOLOGY|OBJECT|PRIMARY|PASSWORD|USERNAME)_KEY$/;

/** Variables seldom name Secrets, so `WEBHOOK_SECRET` and `OPENAI_KEY` are taken as credentials. */
export function roleOfVariable(name: string): Role {
  const role = roleOf(name);
  if (role === 'other' || role === 'identifier' || !VARIABLE.test(name)) return role;
  const isKey = name.endsWith('_KEY') && !HARMLESS_KEY.test(name);
  return role === 'secret-or-name' || isKey ? 'credential' : role;
}

/** The path by which Helm or a JSON patch sets a variable, or a key of a Secret. */
const SETS_A_SECRET = /env\w*\[\d+\]\.value$|\/env\/\d+\/value$|^\/(?:string)?data(?:\/|$)/i;

/** The role of `value` in `{name, value}`. Any variable may hold a credential, whatever its name. */
export function roleOfNamedValue(name: string): Role {
  const role = roleOfVariable(name);
  if (SETS_A_SECRET.test(name)) return 'credential';
  return role === 'other' && VARIABLE.test(name) ? 'doubtful' : role;
}

const CONTENTS = wordSet('value values data default content');

/** The role of a field inside a block such as `secrets`, whose own role is `outer`. */
export function roleWithin(outer: Role, name: string): Role {
  const role = roleOfVariable(name);
  if (!isSensitive(outer) || (role !== 'other' && role !== 'doubtful')) return role;
  if (outer === 'doubtful') return 'doubtful';
  if (CONTENTS.has(name) || VARIABLE.test(name)) return 'credential';
  return isSetting(name) || role === 'doubtful' ? role : 'secret-or-name';
}
