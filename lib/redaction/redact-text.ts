import { MASK } from './credential-names';
import { maskAssignments } from './mask-assignments';
import { maskEmbeddedSecrets } from './mask-embedded-secrets';

const SHORTEST_CREDENTIAL = 'pwd=x'.length;

/** Most text has none of these, nor an `@`. With that one letter in it, the search is slower. */
const SUSPECT =
  /pass|pwd|secret|token|key|credential|authorization|cookie|dockerconfig|stringData|bearer |basic |eyJ|LS0tLS1|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|AVNS_|hooks\.slack|sig(?:nature)?=/i;

/**
 * Credentials that are known by their shape. The first group of each is kept. So that the time stays
 * linear, a repetition is either bounded, or cannot fail, or cannot begin inside another attempt.
 */
const SHAPES = [
  /(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)[^]*?(?=-----END|$)/g,
  // The same in base64, as a kubeconfig has it.
  /()LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,20}(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)[\w+/=]*/g,
  // A password in a URL. Digits and a slash are a port, as in registry:5000/app@sha256:….
  /(:(?:\\?\/){2}[^\s:/"'[]{0,128}:)(?!\d{1,5}\\?[/,?])(?:[^\s/"]{1,256}|[^\s"@]{1,256})(?=@)/g,
  /(:)[^\s:"]{1,128}(?=@(?:tcp|unix)\()/g,
  /(\b[Bb]earer )(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/=-]{6,}/g,
  /(\bBasic )(?=[A-Za-z+/]{0,80}[\d=])[A-Za-z0-9+/]{8,}={0,2}/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|AVNS_)[\w-]{16,}/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  /((?:[?&]|\\u0026)(?:sig|(?:X-Amz-|X-Goog-)?Signature)=)[\w%+/=-]+/g,
];

/** Masks the credentials in a log line, a message or any other text. */
export function redactText(text: string): string {
  if (text.length < SHORTEST_CREDENTIAL) return text;
  if (!text.includes('@') && !SUSPECT.test(text)) return text;
  let redacted = maskEmbeddedSecrets(text);
  for (const shape of SHAPES) redacted = redacted.replace(shape, `$1${MASK}`);
  return maskAssignments(redacted);
}
