import { MASK } from './credential-names';

const HOLDS_A_SECRET = /kind\\{0,7}["']?: ?\\{0,7}["']?Secret\b|\bSecret\{|stringData/i;

/** A map of data as JSON, Python or Go prints it. Its values may hold `${…}` or a level of JSON. */
const INLINE_DATA =
  /\b((?:string)?data\\{0,7}["']?: ?(?:map\[string\](?:\[\]byte|\[\]uint8|string))?\{)(?:[^{}]+|\{[^{}]*\}?)*/gi;
const GO_MAP_DATA = /\b((?:string)?data:map\[)(?:[^[\]]+|\[[^[\]]*\]?)*/gi;
/** A YAML block: every following line that is indented further. */
const BLOCK_DATA = /^( {0,40})((?:stringData|data):)[ \r]{0,8}(?:\n\1 [^\n]*)+/gm;
const ESCAPED_BLOCK_DATA = /(\\n {0,40})((?:stringData|data):)(?:\1 (?:[^\\"]+|\\[^n])*)+/g;

/** Masks the data of a Secret that was printed whole, in a manifest or an error about a patch. */
export function maskEmbeddedSecrets(text: string): string {
  if (!HOLDS_A_SECRET.test(text)) return text;
  return text
    .replace(INLINE_DATA, `$1${MASK}`)
    .replace(GO_MAP_DATA, `$1${MASK}`)
    .replace(BLOCK_DATA, `$1$2 ${MASK}`)
    .replace(ESCAPED_BLOCK_DATA, `$1$2 ${MASK}`);
}
