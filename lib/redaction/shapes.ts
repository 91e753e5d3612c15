// Credentials that are known by their own shape, or by the syntax around them, and not by the name
// of a field. To add one, add a row to SHAPES and a line to the tests.
import { MASK, isPlain, isRandom, isUncommonWord, looksGenerated } from './values';

interface Shape {
  /** Text that lacks this is spared the search, which is much slower than looking for it. */
  hint: string;
  /**
   * The first group is kept and the rest is masked. So that the time stays linear, each repetition
   * is bounded, or cannot fail, or cannot begin inside another attempt.
   */
  pattern: RegExp;
}

/** What the issuers of tokens put before them. */
const TOKEN_PREFIXES = [
  'gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt)-|ATATT|ATBB', // GitHub, GitLab, Atlassian
  'xox[abeprs]-|xapp-(?=\\d-)|SG\\.|[sr]k_(?:live|test)_|whsec_|shp(?:at|ss)_', // Slack, SendGrid, payments
  'hv[sbr]\\.|dp\\.(?:st|pt|sa)\\.|AGE-SECRET-KEY-|tskey-|sha256~', // secret stores, VPNs, OpenShift
  'AIza|ya29\\.|GOCSPX-|do[opr]_v1_|AVNS_', // clouds
  'npm_(?![a-z_]+\\b)|pypi-Ag|dckr_pat_|hf_(?![a-z_]+\\b)|sk-(?:proj|ant|svcacct)-', // registries, models
  'glsa_|glc_|NRAK-|dt0c01\\.|sntrys_', // monitoring
].join('|');

/** Every shape that can be written in plain words and numbers contains one of these. */
export const WORDY_SHAPE_HINT = String.raw`identified|rabbitmqctl|mc alias|vault|gl\w{1,2}t-|xox|xapp|sk-|hv.\.|dp\.`;

const TOKEN = new RegExp(String.raw`(?<![\w.-])(?:${TOKEN_PREFIXES})[\w-]{10}[\w.-]*`, 'g');

/** A value on a command line or in a statement, which is quoted or ends at a space. */
const ARGUMENT = String.raw`(?![-$[]|\\?["'][$[])(?:'[^'\n]{1,200}'|"[^"\n]{1,200}"(?![,}])|(?:\\")?[^\s"'\\]+(?:\\")?)`;

function argument(hint: string, before: string): Shape {
  return { hint, pattern: new RegExp(String.raw`(\b${before})${ARGUMENT}`, 'g') };
}

/** An option that takes a password in some programs, and something harmless in others. */
function option(programs: string, flag: string): Shape {
  return argument(' -', String.raw`(?:${programs})\b[^\n;|&]{0,200}? (?:${flag})`);
}

const SHAPES: Shape[] = [
  {
    hint: '-----',
    pattern:
      /(-----BEGIN [\w ]{0,30}(?:PRIVATE KEY|Static key)[\w ]{0,6}-----)[^]*?(?=-----END|$)/g,
  },
  { hint: 'sk-', pattern: /()(?<![\w.-])sk-(?=[\w-]{0,20}[A-Z])[\w-]{20,}/g },
  { hint: 'sig=', pattern: /(&sig=)[\w%+/=-]+/g },
  // An AWS access key, and the token of a Telegram bot.
  { hint: 'IA', pattern: /()\bA[KS]IA[A-Z0-9]{16}\b/g },
  { hint: '/bot', pattern: /(\/bot\d{1,16}:)[\w-]+/g },
  // A JWT, or any other JSON in base64.
  { hint: 'eyJ', pattern: /()(?<![\w-])eyJ[\w+/-]{8}[\w+/.-]*={0,2}/g },
  // Password hashes, as crypt, htpasswd and PostgreSQL write them.
  {
    hint: '$',
    pattern:
      /()(?:\$(?:2[abxy]|[156y]|apr1|argon2\w{1,2}|scrypt|pbkdf2[\w-]{0,8})\$|SCRAM-SHA-256\$)[\w$./+=,:-]{8,}/g,
  },
  // A password in a URL. Digits and a slash are a port, as in registry:5000/app@sha256:….
  {
    hint: '@',
    pattern:
      /(:(?:\\?\/){2}[^\s:/"'[]{0,128}:)(?!\d{1,5}\\?[/,?])(?:[^\s/"]{1,256}|[^\s"@]{1,256})(?=@)/g,
  },
  // Go quotes a URL that it cannot parse, and the fault is often a space in its password.
  { hint: 'parse ', pattern: /(parse \\?"\w{1,20}:\/\/[^\s:/"]{0,128}:)[^"]{1,256}(?=@)/g },
  // A password in a DSN of Go's MySQL driver, of Oracle, and with no scheme.
  { hint: '@', pattern: /(:)[^\s:"]{1,128}(?=@(?:tcp\(|unix\(|\(|\/\w))/g },
  { hint: '@', pattern: /((?:oracle:\w{3,4}:|sqlplus (?:-\w )?)\w{1,64}\/)[^\s@]{1,128}(?=@)/g },
  {
    hint: '@',
    pattern:
      /((?<![^\s"'=])[\w.-]{1,64}:)(?<!mailto:)[^\s:/"@]{1,128}(?=@(?!sha\d)[a-z][\w.-]{0,128}[:/])/g,
  },
  {
    hint: '@',
    pattern:
      /((?<![^\s"'=])(?!user:|group:|serviceAccount:|mailto:)\w{1,64}:)(?=[^@]{0,64}\d)[^\s:/"@]{6,128}(?=@[\w-]{1,64}\.)/g,
  },
  // A line of PostgreSQL's password file.
  { hint: '432:', pattern: /^([\w.*-]{1,128}:[56]432:[\w*-]{1,64}:[\w*-]{1,64}:)\S+$/ },
  // Parameters that are credentials only in a URL.
  {
    hint: '?',
    pattern: /((?:[?&]|\\u0026)(?:key|code|auth|sig|(?:[\w-]{1,20}-)?signature)=)[\w.~%+/=-]+/gi,
  },
  { hint: 'earer ', pattern: /(\b[Bb]earer )(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/g },
  { hint: 'Basic ', pattern: /(\bBasic )(?=[A-Za-z+/]{0,80}[\d=])[A-Za-z0-9+/]{8,}={0,2}/g },
  // SQL, and Redis's configuration and ACLs.
  argument('identified ', String.raw`identified (?:with \w{1,40} )?(?:by|as) (?=\\?['"])`),
  argument('IDENTIFIED ', String.raw`IDENTIFIED (?:WITH \w{1,40} )?(?:BY|AS) (?!PASSWORD)`),
  argument('PASSWORD ', String.raw`PASSWORD FOR \S{1,128} = `),
  argument('AUTH ', String.raw`AUTH (?:[a-z]{1,32} )?(?=[^\s"']{0,64}\d)(?=[^\s"']{8})`),
  argument(
    'assword for ',
    String.raw`[Pp]assword for (?:user )?\S{1,64}: (?=\S{8,64}$)(?=\S{0,64}\d)`,
  ),
  argument('requirepass ', 'requirepass '),
  argument('auth', String.raw`(?:masterauth|auth-pass [\w-]{1,64}) `),
  { hint: ' on ', pattern: /(\b(?:user|SETUSER) \S{1,64} on (?:\S{1,64} ){0,4}>)[^\s"']+/gi },
  option('curl', String.raw`(?:-[uU] ?|--(?:proxy-)?user[ =])\\?["']?[^\s:]{0,64}:`),
  option('etcdctl', String.raw`--user[ =][^\s:]{1,64}:`),
  option('mysql\\w{0,5}|mariadb', '-p'),
  // The same in a printed list of arguments.
  { hint: 'mysql', pattern: /(mysql\w{0,5}\\?["'],[^\]]{0,200}?["']-p)[^"'\\[]+/g },
  {
    hint: 'redis-cli',
    pattern: /(redis-cli\\?["'],[^\]]{0,200}?["']-a\\?["'], ?\\?["'])[^"'\\[]+/g,
  },
  option(
    'sshpass|mongo(?:sh|dump|restore)?|cqlsh|(?:docker|podman|registry|oc|az|skopeo) login',
    '-p ?',
  ),
  option('redis-cli|valkey-cli', '-a '),
  option('ldap(?:search|add|modify|whoami)', '-w ?'),
  option('sqlcmd|mosquitto_[ps]ub|ipmitool', '-P ?'),
  option('smbclient', String.raw`-U ?[^\s%]{1,64}%`),
  option('htpasswd', String.raw`-[A-Za-mo-z]{0,3}b[A-Za-mo-z]{0,3} \S{1,128} \S{1,64} `),
  argument(
    'Invalid value',
    String.raw`(?:env\[\d{1,4}\]\.value|data\[[\w.-]{1,64}\]): Invalid value: `,
  ),
  argument('from-literal', String.raw`from-literal[ =][\w.-]{1,64}=`),
  argument('rabbitmqctl', String.raw`rabbitmqctl (?:add_user|change_password) \S{1,64} `),
  argument('mc alias', String.raw`mc alias set (?:\S{1,128} ){3}`),
  argument('vault ', String.raw`vault (?:login|operator unseal) (?=\S{0,40}[\dA-Z])`),
];

const URLS = /(?<![a-z])([a-z]{1,20}:\/\/)([^\s"'<>/?]*)((?:[^\s"'<>\\]|\\u0026)*)/g;
/** Under these schemes the path names an image, a repository or a file. */
const PUBLIC_PATH = /^(?:oci|docker|ssh|git|s3|gs|file):/;
/** Whoever knows such a URL may use it. Admission webhooks, in the cluster, are not of this sort. */
const WEBHOOK = /^(?![^/]*\.svc\b).*?(?:hook|trigger|ping\b|notif|heartbeat|integration|push)/i;

const isSecretWord = (part: string): boolean => part.length >= 8 && isUncommonWord(part);

function maskUrl(url: string, scheme: string, authority: string, rest: string): string {
  const isWebhook = WEBHOOK.test(url.slice(scheme.length, 300));
  const hookId = isWebhook && /(?:hooks?|ping[\w.]{0,8}|integration)\/(\w+)/.exec(url)?.[1];
  const maskPart = (part: string): string =>
    looksGenerated(part.replace(/%[0-9A-F]{2}/g, ' ')) ||
    (isWebhook && (!isPlain(part) || (part === hookId && isSecretWord(part))))
      ? MASK
      : part;
  // Git hosts and Sentry take a token in the place of the user.
  const host = authority.replace(/^[^:@[]+(?=@|:.*@)/, (user) =>
    isPlain(user) && !(scheme.startsWith('http') && isSecretWord(user)) ? user : MASK,
  );
  // Notification services are addressed as `service://token`, with no real host.
  const target = authority.slice(authority.lastIndexOf('@') + 1);
  if (!/[.:]/.test(target) && !scheme.startsWith('http') && looksGenerated(target))
    return scheme + MASK;
  if (PUBLIC_PATH.test(scheme)) return scheme + host + rest;
  // The names of parameters are followed by `=`, and stay.
  return (
    scheme +
    host +
    rest.replace(/[\w.~@%+-]+(?:=(?=[^=&]))?/g, (part) =>
      part.endsWith('=') ? part : maskPart(part),
    )
  );
}

const ANY_HINT = new RegExp(
  ['://', ...SHAPES.map(({ hint }) => hint.replace(/[$?\].]/g, '\\$&'))].join('|'),
);

export function maskTokens(text: string): string {
  return text.search(TOKEN) < 0 ? text : text.replace(TOKEN, MASK);
}

export function maskShapes(text: string): string {
  let masked = maskTokens(text);
  if (!ANY_HINT.test(text)) return masked;
  for (const { hint, pattern } of SHAPES) {
    if (text.includes(hint)) masked = masked.replace(pattern, `$1${MASK}`);
  }
  return masked.includes('://') ? masked.replace(URLS, maskUrl) : masked;
}

const LONG_RUNS = /(?<![A-Za-z0-9])[A-Za-z0-9]{16,}/g;

/** Masks what no rule knows but is plainly a key or base64, by how random it is. */
export function maskRandomRuns(text: string): string {
  const hasRandomRun = (part: string): boolean => part.match(LONG_RUNS)?.some(isRandom) ?? false;
  if (!hasRandomRun(text)) return text;
  return text.replace(/[\w+/-]{16,}={0,2}/g, (word) => (hasRandomRun(word) ? MASK : word));
}
