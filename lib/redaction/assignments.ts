// Finds names with their values in text that cannot be parsed as a whole: a flag, a header, a
// connection string, or a structure as Go, Java, Python or Rust prints it inside an error message.
import {
  CREDENTIAL_HINT,
  isSensitive,
  roleOf,
  roleOfNamedValue,
  roleOfVariable,
} from './field-roles';
import type { Role } from './field-roles';
import { MASK, isCredential, isPlain, looksGenerated } from './values';

/** A quote, with the backslashes that each level of JSON around it has added. */
const QUOTE = String.raw`(?:\\{0,7}["'])`;
const ASSIGNS = String.raw`[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40}`;

const HINTS = new RegExp(`${CREDENTIAL_HINT}|data`, 'gi');
const NAME_CHARACTER = /[\w.-]/;
const LONGEST_NAME = 80;
const SEPARATOR = new RegExp(
  `${QUOTE}?\\]?(?:(?<assigns>: (?:Invalid|Unsupported) value: |${ASSIGNS}|\\((?=${QUOTE})|(?<=\\([bu]?${QUOTE}[\\w.-]{1,80}${QUOTE}), ?(?=[bu]?${QUOTE}))|` +
    String.raw`(?<tag>(?: [\w:]{1,20}="[^"]{0,80}"){0,3}>\s{0,40}(?:<!\[CDATA\[)?)|` +
    String.raw`,? ?(?=${QUOTE})|(?: (?:is|was|to|of|provided|value|header):?)?[ \t]{1,40})`,
  'y',
);
/** `name: DB_PASSWORD, value: ` in YAML, JSON, XML, HCL or a printed structure. */
const NAMED_VALUE = new RegExp(
  String.raw`\b(?:name|key|path)${QUOTE}?(?:${ASSIGNS}|>)${QUOTE}?([\w.[\]/-]{1,100})${QUOTE}?(?:</\w{3,4}>)?` +
    String.raw`(?:[-+,;\s]|\\n){0,80}<?${QUOTE}?value${QUOTE}?(?:${ASSIGNS}|(>))`,
  'gi',
);
/** The same where the value is printed first. */
const VALUE_THEN_NAME =
  /(\bvalue\\?["']?: ?\\?["'])[^"'\\]{1,400}(?=\\?["'], ?\\?["']?name\\?["']?: ?\\?["']([\w.-]{1,100}))/gi;
const HOLDS_A_SECRET = new RegExp(
  String.raw`kind${QUOTE}?[:=] ?${QUOTE}?Secret\b|Secret ?[{(]`,
  'i',
);

interface Value {
  start: number;
  end: number;
  form: 'bare' | 'quoted' | 'block';
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function indexOrEnd(text: string, part: string, from: number): number {
  const index = text.indexOf(part, from);
  return index < 0 ? text.length : index;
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

/** The indentation of the name at `index`, if it is the first thing on its line. */
function indentOfName(text: string, index: number): number | undefined {
  const start = Math.max(0, index - LONGEST_NAME);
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

/** A quote, perhaps inside a wrapper such as `Some(`, `b` or `[]string{`. */
const OPENING_QUOTE = /(?:[\w.*()[\]]{0,30}\(|[bruN&])?(\\{0,7})("""|'''|["'`])/y;
const OPENING_BRACKET =
  /(?:[&*]?(?:map\[\w{1,9}\]|\[\]){0,2}[\w.]{0,40}(?: ?\{\})?\{|map\[(?!string\])|\[(?!\]|string\]))(?!redacted|withheld)/y;
const HEREDOC = /<<[-~]? ?['"]?(\w{1,30})['"]?\r?\n/y;
const BLOCK_SCALAR = /(?:[|>][-+\d]{0,2})?[ \t]{0,8}(?=\r?\n)/y;
const NOT_A_VALUE = /\[(?:redacted|withheld)|\(\*|<\w|\$[({]|\{\{|0x[0-9a-f]+\b|\*{3}/y;
/** A comma or the like ends a value only before a space or the next name. */
const BARE_VALUE =
  /(?:(?:Bearer|Basic|[Tt]oken|Api-?Key|OAuth|Splunk|GenieKey|Bot|SSWS|Negotiate|[&!]{1,2}\w{1,20}) )?(?:[^\s"'\\,;&})\]]|["',;&})\]]{1,3}(?=[\w!@#$%^*])(?![\w.-]{1,40}(?: \w{1,20})?["']?[=:]))+/y;

function valueAt(text: string, index: number): Value | undefined {
  const [opening, escapes = '', quote = ''] = matchAt(OPENING_QUOTE, text, index) ?? [];
  if (opening) {
    const start = index + opening.length;
    return { start, end: closingQuote(text, start, quote, escapes.length), form: 'quoted' };
  }
  const [heredoc, terminator] = matchAt(HEREDOC, text, index) ?? [];
  if (heredoc) {
    const start = index + heredoc.length;
    const end = indexOrEnd(text, terminator ?? '', start);
    return { start, end: start + text.slice(start, end).trimEnd().length, form: 'block' };
  }
  if (matchAt(NOT_A_VALUE, text, index) || !matchAt(BARE_VALUE, text, index)) return undefined;
  return { start: index, end: BARE_VALUE.lastIndex, form: 'bare' };
}

const REFERENCE = /^(?![^]*(?:value|data)\b)[^]*name\\{0,7}["']?[:=]/i;
/** Enough of a block to tell what it is. Reading all of each nested block would be quadratic. */
const GLANCE = 200;

/** Other blocks are left open, and the names inside them are judged one by one. */
function holdsCredentials(role: Role, glance: string, isData: boolean): boolean {
  if (isData) return glance.trim() !== '';
  if (REFERENCE.test(glance) || !/\w/.test(glance.replaceAll(MASK, ''))) return false;
  const hasFields = /[:=]/.test(glance.replace(/=+(?=\W*$)/, ''));
  return role === 'credential' ? true : hasFields ? role === 'secret-or-name' : !isPlain(glance);
}

/** A map, a list or an indented block that follows a name. Null if there is one and it is safe. */
function blockAt(text: string, index: number, site: Site): Value | null | undefined {
  const { role, indent, isData = false } = site;
  if (matchAt(OPENING_BRACKET, text, index) && !text.startsWith('{{', index)) {
    const start = OPENING_BRACKET.lastIndex;
    const glance = text.slice(start, closingBracket(text, start, start + GLANCE));
    if (!holdsCredentials(role, glance, isData)) return null;
    const end = closingBracket(text, start);
    const quote = /^\\{0,7}["']/.exec(glance)?.[0] ?? '';
    const margin = text.endsWith(quote, end) && end - start > 2 * quote.length ? quote.length : 0;
    return { start: start + margin, end: end - margin, form: 'block' };
  }
  const header = matchAt(BLOCK_SCALAR, text, index)?.[0];
  if (header === undefined || (indent === undefined && header.trim() === '')) return undefined;
  const from = index + header.length;
  const glance = text.slice(from, from + GLANCE);
  const lines = glance.slice(0, endOfBlock(glance, 0, indent ?? 0));
  const isScalar = header.trim() !== '';
  if (isScalar ? !isCredential(role, lines.trim()) : !holdsCredentials(role, lines, isData))
    return null;
  return {
    start: from + glance.search(/\S/),
    end: endOfBlock(text, from, indent ?? 0),
    form: 'block',
  };
}

/** A name that was found in the text. */
interface Site {
  name: string;
  role: Role;
  separator: string;
  indent?: number;
  /** It is the `data` of a Secret. */
  isData?: boolean;
}

const WORD = /^(?:[A-Za-z][a-z]*|[A-Z]{2,5}|\d{1,3})[.:]?$/;
const ENDS_THE_PHRASE = /[ \t]{0,8}(?:$|[\r\n,;}"'#]|\\[n"]|[\w.-]{1,40}[=:])/y;
const PASSWORD_NAME = /pass|pw/i;

/** Tells "cannot get token: connection refused" from "password: swordfish". */
function continuesSentence(text: string, { name, separator, indent }: Site, value: Value): boolean {
  if (value.form !== 'bare' || !separator.startsWith(': ')) return false;
  const word = text.slice(value.start, value.end);
  if (word.endsWith(':')) return isPlain(word) || !looksGenerated(word);
  if (indent) return false;
  if (!matchAt(ENDS_THE_PHRASE, text, value.end))
    return isPlain(word) && !/^[A-Z].*[-_]/.test(name);
  return WORD.test(word) && !PASSWORD_NAME.test(name) && !/^[A-Z].*[-_]/.test(name);
}

const REST_OF_LINE = /[^\r\n]*/y;
const MORE_COOKIES = /(?:[;,] ?[\w.-]{1,64}=[^\s;,"'\\\]]*)*/y;
/** Go and Java print a value with its spaces, up to the next field or the closing bracket. */
const MORE_WORDS = /(?: [^\s:=,{}()[\]"']{1,40}){1,8}(?=\}|\)|[, ] ?[A-Za-z]{1,40}[:=]|;\w)/y;

/** Where a bare value really ends, now that it is known to be a credential. */
function fullEnd(text: string, { name, separator, indent }: Site, end: number): number {
  const isWholeLine =
    indent !== undefined &&
    (separator.includes(' =') || (indent > 0 && separator.startsWith(': ')));
  const more = isWholeLine ? REST_OF_LINE : /cookie/i.test(name) ? MORE_COOKIES : MORE_WORDS;
  if (more === MORE_WORDS && (separator.length > 1 || !PASSWORD_NAME.test(name))) return end;
  return end + (matchAt(more, text, end)?.[0].length ?? 0);
}

function assignedCredential(text: string, index: number, site: Site): Value | undefined {
  const block = matchAt(OPENING_QUOTE, text, index) ? undefined : blockAt(text, index, site);
  if (block !== undefined || site.isData) return block ?? undefined;
  const value = valueAt(text, index);
  if (!value || !isCredential(site.role, text.slice(value.start, value.end))) return undefined;
  if (continuesSentence(text, site, value)) return undefined;
  return value.form === 'bare' ? { ...value, end: fullEnd(text, site, value.end) } : value;
}

function credentialInTag(text: string, start: number, role: Role): Value | undefined {
  const content = matchAt(/[^<]{1,4000}?(?=\s{0,40}(?:\]\]>)?<\/)/y, text, start)?.[0];
  const isMasked = content !== undefined && isCredential(role, content);
  return isMasked ? { start, end: start + content.length, form: 'quoted' } : undefined;
}

const AFTER_A_FLAG_IN_PROSE = /^(?:-|(?:flag|option|is|or|and|must|not|to|cannot|requires)$)/;

/** With no `=` or `:`, what follows a name is mostly the rest of a sentence. */
function followingCredential(text: string, index: number, { name, role }: Site): Value | undefined {
  const value = valueAt(text, index);
  if (!value) return undefined;
  const word = text.slice(value.start, value.end);
  if (!isCredential(role, word)) return undefined;
  if (name.startsWith('-')) return AFTER_A_FLAG_IN_PROSE.test(word) ? undefined : value;
  const isPhrase = /\s/.test(word);
  if (!isPhrase && looksGenerated(word)) return value;
  // `AccessToken robot1234` is a kind and a name.
  if (role !== 'credential' || /^[A-Z][a-z]*(?:Token|Key)$|^Token$/.test(name)) return undefined;
  if (
    value.form === 'quoted' &&
    /^(?:password|PASSWORD)$/.test(name) &&
    text[index - 1] === ' ' &&
    text[index - 2] !== ','
  )
    return value;
  return !isPhrase && !isPlain(word) && !word.includes('/') ? value : undefined;
}

/** `find` is given each match, and returns what to mask or else where to go on searching. */
function maskEach(
  text: string,
  pattern: RegExp,
  find: (match: RegExpExecArray) => Value | number,
): string {
  let masked = '';
  let copied = 0;
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) {
    const found = find(match);
    pattern.lastIndex = typeof found === 'number' ? found : found.end;
    if (typeof found === 'number') continue;
    masked += text.slice(copied, found.start) + MASK;
    copied = found.end;
  }
  return copied === 0 ? text : masked + text.slice(copied);
}

function maskNamedValues(text: string): string {
  if (!/value/i.test(text)) return text;
  const masked = text.replace(VALUE_THEN_NAME, (whole, before: string, name: string) =>
    roleOfVariable(name) === 'credential' ? before + MASK : whole,
  );
  return maskEach(masked, NAMED_VALUE, ({ 0: whole, 1: name = '', 2: tag, index }) => {
    const [role, end] = [roleOfNamedValue(name), index + whole.length];
    if (!isSensitive(role)) return end;
    const indent = indentOfName(masked, index + whole.search(/value\W*$/i));
    const site = { name, role, indent, separator: indent ? ': ' : '=' };
    return (
      (tag ? credentialInTag(masked, end, role) : assignedCredential(masked, end, site)) ?? end
    );
  });
}

/** `API key` is one name, although it has a space in it. */
function withQualifier(text: string, start: number, end: number): string {
  const name = text.slice(start, end);
  if (!/^key$/i.test(name)) return name;
  const before = text.slice(Math.max(0, start - 20), start);
  return (/\b(?:API|api|[Aa]ccess|Secret|[Ll]icense|Unseal) $/.exec(before)?.[0] ?? '') + name;
}

function maskFields(text: string): string {
  let holdsSecret: boolean | undefined;
  return maskEach(text, HINTS, ({ 0: hint, index }) => {
    let [start, end] = [index, index + hint.length];
    while (index - start < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    while (end - index < LONGEST_NAME && NAME_CHARACTER.test(text.charAt(end))) end++;
    const name = withQualifier(text, start, end);
    const match = matchAt(SEPARATOR, text, end);
    if (!match) return end;

    const isData =
      /^(?:string|binary)data$/i.test(name) ||
      (/^data$/i.test(name) && (holdsSecret ??= HOLDS_A_SECRET.test(text)));
    const role = isData ? 'credential' : name.includes('_') ? roleOfVariable(name) : roleOf(name);
    if (!isSensitive(role) && role !== 'reference') return end;
    const { assigns, tag } = match.groups ?? {};
    const site = {
      name,
      role,
      isData,
      separator: assigns ?? ' ',
      indent: indentOfName(text, start),
    };
    const from = end + match[0].length;
    const value = tag
      ? credentialInTag(text, from, role)
      : assigns
        ? assignedCredential(text, from, site)
        : followingCredential(text, from, site);
    return value && !isPublicKey(text, name, value) ? value : end;
  });
}

/** Controllers log the `key` of their work queue, which is a resource's name. */
function isPublicKey(text: string, name: string, { start, end }: Value): boolean {
  return (
    /^(?:keys?|login|accounts?)$/i.test(name) &&
    (end - start > 320 ? false : !looksGenerated(text.slice(start, end)))
  );
}

const NEAR_A_CREDENTIAL = /passw|passphrase|token|credential|secret|auth|login|unseal|api.?key/gi;
const NEAR = 80;
const WORDS = /[\w+/.-]{8,}/g;
/** What stands before a name or an image's tag, and after the name of a field or a function. */
const BEFORE_AN_IDENTIFIER = /(?:(?:name|id|tag|version|reason|kind)\W{1,5}|\/[\w.-]+:)$/i;
const AFTER_AN_IDENTIFIER = /[(={]|\\?["']:[^ ]/y;

/** No list of syntaxes is complete, so a password-like word soon after a credential's name goes too. */
function maskNearbyWords(text: string): string {
  return maskEach(text, NEAR_A_CREDENTIAL, ({ index }) => {
    const nearby = text.slice(index, index + NEAR);
    for (const { 0: word, index: offset } of nearby.matchAll(WORDS)) {
      if (offset === 0 || /\/|\.\w/.test(word) || !looksGenerated(word)) continue;
      const start = index + offset;
      const end = start + (matchAt(/[\w+-]*/y, text, start)?.[0].length ?? 0);
      const isIdentifier =
        BEFORE_AN_IDENTIFIER.test(nearby.slice(0, offset)) ||
        matchAt(AFTER_AN_IDENTIFIER, text, end);
      if (!isIdentifier && end > start) return { start, end, form: 'bare' };
    }
    return index + 'auth'.length;
  });
}

const MAY_ASSIGN = new RegExp(`${CREDENTIAL_HINT}|value|stringData`, 'i');

/** Masks the values in `password=x`, `"token": "x"`, `--api-key x` and their like. */
export function maskAssignments(text: string): string {
  return MAY_ASSIGN.test(text) ? maskNearbyWords(maskFields(maskNamedValues(text))) : text;
}
