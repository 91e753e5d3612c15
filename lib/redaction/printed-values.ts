// Finds where a value begins and ends in text, whichever language printed it. Nothing here knows
// what a credential is.

export interface Value {
  start: number;
  end: number;
  form: 'bare' | 'quoted' | 'block';
}

export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Each level of JSON escaping puts more backslashes before a quote that is inside the value. */
function closingQuote(text: string, from: number, quote: string, escapes: number): number {
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % (2 * escapes + 2) !== escapes) continue;
    // SQL and YAML escape a single quote by doubling it.
    if (quote !== "'" || text[at + 1] !== quote) return at - escapes;
    at++;
  }
  return text.length;
}

function closingBracket(text: string, from: number, limit = text.length): number {
  let depth = 1;
  for (let at = from; at < limit; at++) {
    if ('{[('.includes(text.charAt(at))) depth++;
    else if ('}])'.includes(text.charAt(at)) && --depth === 0) return at;
  }
  return limit;
}

const DEEPEST_INDENT = 80;

/** The indentation of the name at `index`, if it is the first thing on its line. */
export function indentOfName(text: string, index: number): number | undefined {
  const start = Math.max(0, index - DEEPEST_INDENT);
  const before = (start === 0 ? '\n' : '') + text.slice(start, index);
  return /\n([-+ \t]*)$/.exec(before)?.[1]?.length;
}

const LINE = /\r?\n([ \t]*)([^\r\n]*)/y;

/** Where the lines end that are indented further than `indent`. */
function endOfBlock(text: string, from: number, indent: number): number {
  let end = from;
  for (let line = matchAt(LINE, text, from); line; line = LINE.exec(text)) {
    const [, spaces = '', rest] = line;
    if (rest && spaces.length <= indent) break;
    if (rest) end = LINE.lastIndex;
  }
  return end;
}

/** A quote, perhaps inside a wrapper such as `Some(` or `b`, or on the next line. */
const OPENING_QUOTE =
  /(?:[\w.*()[\]]{0,30}\(|\(string\) \(len=\d{1,6}\) |[bruN&]|\r?\n {1,40}(?="[^"\n]{1,200}"(?!:)))?(\\{0,7})("""|'''|["'`])/y;
const OPENING_BRACKET =
  /(?:[&*]?(?:map\[\w{1,9}\]|\[\]){0,2}[\w.]{0,40}(?: ?\{\})?\{|map\[(?!string\])|\[(?!\]|string\]))(?!redacted|withheld)/y;
const HEREDOC = /<<[-~]? ?['"]?(\w{1,30})['"]?\r?\n/y;
const BLOCK_SCALAR = /(?:[|>][-+\d]{0,2})?[ \t]{0,8}(?=\r?\n)/y;
const NOT_A_VALUE = /\[(?:redacted|withheld)|\(\*|<\w|\$[({]|\{\{|0x[0-9a-f]+\b|\*{3}/y;
/** A comma or the like ends a value only before a space or the next name. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|[Tt]oken|Api-?Key|OAuth|Splunk|GenieKey|Bot|SSWS|Negotiate|[&!]{1,2}\w{1,20}) )?(?:[^\s"'\\,;&})\]]|["',;&})\]]{1,3}(?=[\w!@#$%^*])(?![\w.-]{1,40}(?: \w{1,20})?["']?[=:]))+/y;

export function valueAt(text: string, index: number): Value | undefined {
  const [opening, escapes = '', quote = ''] = matchAt(OPENING_QUOTE, text, index) ?? [];
  if (opening) {
    const start = index + opening.length;
    return { start, end: closingQuote(text, start, quote, escapes.length), form: 'quoted' };
  }
  const [heredoc, terminator] = matchAt(HEREDOC, text, index) ?? [];
  if (heredoc) {
    const start = index + heredoc.length;
    const end = text.indexOf(terminator ?? '', start);
    const body = text.slice(start, end < 0 ? undefined : end).trimEnd();
    return { start, end: start + body.length, form: 'block' };
  }
  if (matchAt(NOT_A_VALUE, text, index) || !matchAt(BARE_VALUE, text, index)) return undefined;
  return { start: index, end: BARE_VALUE.lastIndex, form: 'bare' };
}

/** The contents of a map, a list or an indented block. */
export interface Block {
  /** Its beginning. Reading all of each nested block would take quadratic time. */
  glance: string;
  /** It is YAML's way to write a long string, and has no fields. */
  isScalar: boolean;
  read(): Value;
}

const GLANCE = 200;

function bracketedAt(text: string, index: number): Block | undefined {
  if (text.startsWith('{{', index) || !matchAt(OPENING_BRACKET, text, index)) return undefined;
  const start = OPENING_BRACKET.lastIndex;
  const glance = text.slice(start, closingBracket(text, start, start + GLANCE));
  const read = (): Value => {
    const end = closingBracket(text, start);
    // The outermost quotes stay, so that a list in JSON is still valid once it is masked.
    const quote = /^\\{0,7}["']/.exec(glance)?.[0] ?? '';
    const margin = text.endsWith(quote, end) && end - start > 2 * quote.length ? quote.length : 0;
    return { start: start + margin, end: end - margin, form: 'block' };
  };
  return { glance, isScalar: false, read };
}

function indentedAt(text: string, index: number, indent: number | undefined): Block | undefined {
  const header = matchAt(BLOCK_SCALAR, text, index)?.[0];
  const isScalar = Boolean(header?.trim());
  if (header === undefined || (indent === undefined && !isScalar)) return undefined;
  const from = index + header.length;
  const ahead = text.slice(from, from + GLANCE);
  const glance = ahead.slice(0, endOfBlock(ahead, 0, indent ?? 0)).trim();
  const start = from + ahead.search(/\S/);
  return {
    glance,
    isScalar,
    read: () => ({ start, end: endOfBlock(text, from, indent ?? 0), form: 'block' }),
  };
}

/** `indent` is that of the name before it. */
export function blockAt(
  text: string,
  index: number,
  indent: number | undefined,
): Block | undefined {
  if (matchAt(OPENING_QUOTE, text, index)) return undefined;
  return bracketedAt(text, index) ?? indentedAt(text, index, indent);
}

/** The text of an XML element whose opening tag ends at `start`. */
export function elementAt(text: string, start: number): Value | undefined {
  const ahead = text.slice(start, start + 4000);
  const end = ahead.indexOf('<');
  if (end <= 0 || ahead[end + 1] !== '/') return undefined;
  const content = ahead
    .slice(0, end)
    .trimEnd()
    .replace(/\]\]>$/, '');
  return { start, end: start + content.length, form: 'quoted' };
}
