import { CREDENTIAL_ENDING, MASK, isCredential, sensitivityOf } from './credential-names';
import type { Sensitivity } from './credential-names';

/** The end of a credential's name, its closing quote, and what separates it from its value. */
const ASSIGNMENT = new RegExp(
  `(${CREDENTIAL_ENDING})(?:\\\\{0,7}["'])?` +
    // The last but one form is an environment variable as JSON: {"name":"PASSWORD","value":"…"}.
    `( {0,3}(?:=>|[:=])[ \\t]{0,8}|, ?\\\\{0,7}"value\\\\{0,7}": ?| (?=[^\\s-]))`,
  'gi',
);
const LONGEST_NAME = 60;
const NAME_START = /(?<![\w.-])[\w.-]*$/;
const OPENING_QUOTE = /(?:\[(?!redacted))?(\\{0,7})(["'])/y;
const BARE_VALUE =
  /(?:(?:Bearer|Basic|Token) )?(?:[^\s"'\\,;&})\]]|[,;&})\]](?=\w)(?!\w{1,40}[=:]))+/y;
const NOT_A_SCALAR = /^(?:[{[(<|>*$]|&\w+\{|map\[|0x[0-9a-f]+$)/;
const PROSE = /^(?:[A-Za-z][a-z]*|[A-Z]{2,5}|\d{1,3})[.:]?$/;
const IDENTIFIER = /^[A-Za-z.]+$/;
const ENDS_THE_PHRASE = /[ \t]{0,8}(?:$|[\r\n,;}"']|\\[n"]|[\w.-]{1,40}[=:])/y;

interface Value {
  start: number;
  end: number;
  quoted: boolean;
}

function backslashesBefore(text: string, index: number): number {
  let count = 0;
  while (text[index - count - 1] === '\\') count++;
  return count;
}

/** Each level of JSON escaping puts more backslashes before a quote that is inside the value. */
function closingQuote(text: string, from: number, quote: string, escapes: number): number {
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (backslashesBefore(text, at) % (2 * escapes + 2) === escapes) return at - escapes;
  }
  return text.length;
}

function valueAt(text: string, index: number): Value | undefined {
  OPENING_QUOTE.lastIndex = index;
  const opening = OPENING_QUOTE.exec(text);
  if (opening) {
    const [, escapes = '', quote = '"'] = opening;
    const start = OPENING_QUOTE.lastIndex;
    return { start, end: closingQuote(text, start, quote, escapes.length), quoted: true };
  }
  if (NOT_A_SCALAR.test(text.slice(index, index + 40))) return undefined;
  BARE_VALUE.lastIndex = index;
  if (!BARE_VALUE.test(text)) return undefined;
  return { start: index, end: BARE_VALUE.lastIndex, quoted: false };
}

/** Tells "cannot get token: connection refused" from "password: swordfish". */
function continuesSentence(text: string, name: string, value: Value): boolean {
  const word = text.slice(value.start, value.end);
  if (value.quoted) return false;
  if (word.endsWith(':')) return true;
  ENDS_THE_PHRASE.lastIndex = value.end;
  if (!ENDS_THE_PHRASE.test(text)) return PROSE.test(word) || IDENTIFIER.test(word);
  return PROSE.test(word) && !/pass|pwd/i.test(name);
}

function sensitivityInText(name: string, separator: string): Sensitivity {
  const isFlag = name.startsWith('--');
  if (separator === ' ' && !isFlag) return 'none';
  const sensitivity = sensitivityOf(name);
  const isVariable = separator === '=' && /^[A-Z0-9_]+$/.test(name);
  return isVariable && sensitivity !== 'none' ? 'value' : sensitivity;
}

/** Masks the values in `password=x`, `"token": "x"` and `--api-key x`, however they are escaped. */
export function maskAssignments(text: string): string {
  let masked = '';
  let copied = 0;
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, ending = '', separator = ''] = match;
    const before = text.slice(Math.max(0, match.index - LONGEST_NAME), match.index);
    const name = (NAME_START.exec(before)?.[0] ?? '') + ending;
    const sensitivity = sensitivityInText(name, separator);
    if (sensitivity === 'none') continue;

    const value = valueAt(text, ASSIGNMENT.lastIndex);
    if (!value) continue;
    const isProse = separator.startsWith(': ') && continuesSentence(text, name, value);
    if (isProse || !isCredential(sensitivity, text.slice(value.start, value.end))) {
      // Its end may be the next name, as in "cannot read secret: password: x".
      ASSIGNMENT.lastIndex = Math.max(value.start, value.end - LONGEST_NAME);
      continue;
    }
    ASSIGNMENT.lastIndex = value.end;
    masked += text.slice(copied, value.start) + MASK;
    copied = value.end;
  }
  return copied === 0 ? text : masked + text.slice(copied);
}
