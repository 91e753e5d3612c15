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
import { blockAt, elementAt, indentOfName, matchAt, valueAt } from './printed-values';
import type { Block, Value } from './printed-values';
import { LONGEST_OBJECT_NAME, MASK, isCredential, isPlain, looksGenerated } from './values';

/** A quote, with the backslashes that each level of JSON around it has added. */
const QUOTE = String.raw`(?:\\{0,7}["'])`;
const ASSIGNS = String.raw`[ \t]{0,40}(?:=>|:=|[:=])[ \t]{0,40}`;

const HINTS = new RegExp(`${CREDENTIAL_HINT}|data`, 'gi');
const NAME_CHARACTER = /[\w.-]/;
const LONGEST_NAME = 80;
const ASSIGNING = [
  // The API server's complaint about a field.
  ': (?:Invalid|Unsupported) value: ',
  ASSIGNS,
  // A call, `password("x")`, and a tuple, `("password", "x")`.
  String.raw`\((?=${QUOTE})`,
  String.raw`(?<=\([bu]?${QUOTE}[\w.-]{1,80}${QUOTE}), ?(?=[bu]?${QUOTE})`,
].join('|');
const END_OF_TAG = String.raw`(?: [\w:]{1,20}="[^"]{0,80}"){0,3}>\s{0,40}(?:<!\[CDATA\[)?`;
/** The next item of a list, or the next word of a command or a sentence. */
const FOLLOWING = String.raw`,? ?(?=${QUOTE})|(?<!["'])(?: (?:is|was|to|of|provided|value|header):?)?[ \t]{1,40}`;
const SEPARATOR = new RegExp(
  String.raw`${QUOTE}?\]?(?:(?<assigns>${ASSIGNING})|(?<tag>${END_OF_TAG})|${FOLLOWING})`,
  'y',
);

/** `name: DB_PASSWORD, value: ` in YAML, JSON, XML, HCL or a printed structure. */
const NAMED_VALUE = new RegExp(
  String.raw`(?:name|key|path)${QUOTE}?(?:${ASSIGNS}|>)${QUOTE}?([\w.[\]/-]{1,100})${QUOTE}?(?:</\w{3,4}>)?` +
    String.raw`(?:[-+,;\s]|\\n){0,80}<?${QUOTE}?(?:parameter)?value${QUOTE}?(?:${ASSIGNS}|(>))`,
  'gi',
);
/** The same where the value is printed first. */
const VALUE_THEN_NAME =
  /(\bvalue\\?["']?: ?\\?["'])[^"'\\]{1,400}(?=\\?["'], ?\\?["']?name\\?["']?: ?\\?["']([\w.-]{1,100}))/gi;
const HOLDS_A_SECRET = new RegExp(
  String.raw`kind${QUOTE}?[:=] ?${QUOTE}?Secret\b|Secret ?[{(]`,
  'i',
);

const REFERENCE = /^(?![^]*(?:value|data)\b)[^]*name\\{0,7}["']?[:=]/i;
/** A name that was found in the text. */
interface Site {
  name: string;
  role: Role;
  separator: string;
  indent?: number;
  /** It is the `data` of a Secret. */
  isData?: boolean;
}

/** Other blocks are left open, and the names inside them are judged one by one. */
function holdsCredentials({ role, isData }: Site, { glance, isScalar }: Block): boolean {
  if (isScalar) return isCredential(role, glance);
  if (isData) return glance !== '';
  if (REFERENCE.test(glance) || !/\w/.test(glance.replaceAll(MASK, ''))) return false;
  if (role === 'credential') return true;
  const hasFields = /[:=]/.test(glance.replace(/=+(?=\W*$)/, ''));
  return hasFields ? role === 'secret-or-name' : !isPlain(glance);
}

const WORD = /^(?:[A-Za-z][a-z]*|[A-Z]{2,5}|\d{1,3})[.:]?$/;
const ENDS_THE_PHRASE = /[ \t]{0,8}(?:$|[\r\n,;}"'#]|\\[n"]|[\w.-]{1,40}[=:])/y;
const HEADER_OR_VARIABLE = /^[A-Z].*[-_]/;
const PASSWORD_NAME = /pass|pw/i;

/** Tells "cannot get token: connection refused" from "password: swordfish". */
function continuesSentence(text: string, { name, separator, indent }: Site, value: Value): boolean {
  if (value.form !== 'bare' || !separator.startsWith(': ')) return false;
  const word = text.slice(value.start, value.end);
  if (word.endsWith(':')) return !looksGenerated(word);
  if (indent || HEADER_OR_VARIABLE.test(name)) return false;
  if (!matchAt(ENDS_THE_PHRASE, text, value.end)) return isPlain(word);
  return WORD.test(word) && !PASSWORD_NAME.test(name);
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
  const after = (more: RegExp): number => end + (matchAt(more, text, end)?.[0].length ?? 0);
  if (isWholeLine) return after(REST_OF_LINE);
  if (/cookie/i.test(name)) return after(MORE_COOKIES);
  return separator.length === 1 && PASSWORD_NAME.test(name) ? after(MORE_WORDS) : end;
}

function assignedCredential(text: string, index: number, site: Site): Value | undefined {
  const block = blockAt(text, index, site.indent);
  if (block) return holdsCredentials(site, block) ? block.read() : undefined;
  if (site.isData) return undefined;
  const value = valueAt(text, index);
  if (!value || !isCredential(site.role, text.slice(value.start, value.end))) return undefined;
  if (continuesSentence(text, site, value)) return undefined;
  return value.form === 'bare' ? { ...value, end: fullEnd(text, site, value.end) } : value;
}

function credentialInTag(text: string, start: number, role: Role): Value | undefined {
  const value = elementAt(text, start);
  return value && isCredential(role, text.slice(start, value.end)) ? value : undefined;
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
  // As in SQL's `WITH PASSWORD 'x'`.
  const isStatement =
    value.form === 'quoted' &&
    /(?:password|PASSWORD) $/.test(text.slice(Math.max(0, index - 9), index));
  return isStatement || (!isPhrase && !isPlain(word) && !word.includes('/')) ? value : undefined;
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
  return (
    (/\b(?:API|api|[Aa]ccess|Secret|[Pp]rivate|[Ll]icense|Unseal) $/.exec(before)?.[0] ?? '') + name
  );
}

/** A lone word in capitals is more often SQL or a heading than a variable. */
function roleInText(name: string): Role {
  return name.includes('_') ? roleOfVariable(name) : roleOf(name);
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
    const role = isData ? 'credential' : roleInText(name);
    if (!isSensitive(role) && role !== 'reference') return end;
    // Part of a longer name, as in `example.com/external-secrets:latest` or `system:tokens:reader`.
    if (match[0] === ':' && /[/:]/.test(text.charAt(start - 1))) return end;

    const { assigns, tag } = match.groups ?? {};
    const site = {
      name,
      role,
      isData,
      separator: assigns ?? ' ',
      indent: indentOfName(text, start),
    };
    const from = end + match[0].length;
    if (tag) return credentialInTag(text, from, role) ?? end;
    const value = (assigns ? assignedCredential : followingCredential)(text, from, site);
    return value && !isPublicKey(text, name, value) ? value : end;
  });
}

/** Controllers log the `key` of their work queue, which is a resource's name. */
function isPublicKey(text: string, name: string, { start, end }: Value): boolean {
  if (!/^(?:keys?|login|accounts?)$/i.test(name) || end - start > LONGEST_OBJECT_NAME) return false;
  return !looksGenerated(text.slice(start, end));
}

const NEAR_A_CREDENTIAL = /passw|passphrase|token|credential|secret|auth|login|unseal|api.?key/gi;
const NEAR = 80;
const WORDS = /[\w+/.-]{8,}/g;
/** What stands before a name or an image's tag, and after the name of a field or a function. */
const BEFORE_AN_IDENTIFIER = /(?:(?:name|id|tag|version|reason|kind)\W{1,5}|\/[\w.-]+:)$/i;
const AFTER_AN_IDENTIFIER = /[(={]|:\s|\\?["']:[^ ]/y;

/** No list of syntaxes is complete, so a password-like word near a credential's name goes too. */
function maskNearbyWords(text: string): string {
  let searched = 0;
  return maskEach(text, NEAR_A_CREDENTIAL, ({ index }) => {
    const from = Math.max(searched, index - NEAR / 2);
    const nearby = text.slice(from, index + NEAR);
    for (const { 0: word, index: offset } of nearby.matchAll(WORDS)) {
      const start = from + offset;
      const isCut = offset === 0 && /[\w+/.-]/.test(text.charAt(start - 1));
      const isTheName = start <= index && index < start + word.length;
      if (isCut || isTheName || /\/|\.\w/.test(word) || !looksGenerated(word)) continue;
      const end = start + (matchAt(/[\w+-]*/y, text, start)?.[0].length ?? 0);
      const isIdentifier =
        BEFORE_AN_IDENTIFIER.test(nearby.slice(0, offset)) ||
        matchAt(AFTER_AN_IDENTIFIER, text, end);
      if (isIdentifier || end === start) continue;
      searched = end;
      return { start, end, form: 'bare' };
    }
    return index + 'auth'.length;
  });
}

const MAY_ASSIGN = new RegExp(`${CREDENTIAL_HINT}|value|stringData`, 'i');

/** Masks the values in `password=x`, `"token": "x"`, `--api-key x` and their like. */
export function maskAssignments(text: string): string {
  return MAY_ASSIGN.test(text) ? maskNearbyWords(maskFields(maskNamedValues(text))) : text;
}
