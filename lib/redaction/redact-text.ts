import { maskAssignments } from './assignments';
import { CREDENTIAL_HINT } from './field-roles';
import { WORDY_SHAPE_HINT, maskRandomRuns, maskShapes } from './shapes';

const WORDS_AND_NUMBERS =
  /^(?:[A-Z]?[a-z]{1,15}|\d{1,12})(?:(?:,? |[./-])(?:[a-z]{1,15}|\d{1,12})){0,40}$/;
const HINT = new RegExp(`${CREDENTIAL_HINT}|${WORDY_SHAPE_HINT}`, 'i');

/** A name or a phrase with nothing in it that any rule looks for. Most values are of this sort. */
export function isOrdinary(text: string): boolean {
  return WORDS_AND_NUMBERS.test(text) && !HINT.test(text);
}

const SHORTEST_CREDENTIAL = 'pw=x'.length;

const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"?/g;
const ESCAPED_LAYOUT = /\\[ntu]|<\//;
const DEEPEST_ESCAPING = 3;

/** Lines and tags that were escaped into a JSON string are searched as they were first written. */
function maskInsideStrings(text: string, depth: number): string {
  if (depth >= DEEPEST_ESCAPING || !text.includes('\\') || !ESCAPED_LAYOUT.test(text)) return text;
  return text.replace(QUOTED, (literal) => {
    if (!ESCAPED_LAYOUT.test(literal)) return literal;
    let content: string;
    try {
      content = JSON.parse(literal) as string;
    } catch {
      return literal;
    }
    const masked = maskKnownCredentials(content, depth + 1);
    return masked === content ? literal : JSON.stringify(masked);
  });
}

/** Masks what has a credential's name or shape, and leaves ids that are merely random. */
export function maskKnownCredentials(text: string, depth = 0): string {
  if (text.length < SHORTEST_CREDENTIAL) return text;
  return maskAssignments(maskShapes(maskInsideStrings(text, depth)));
}

/** Masks the credentials in a log line, a message or any other text that people need to read. */
export function redactText(text: string): string {
  return maskRandomRuns(maskKnownCredentials(text));
}
