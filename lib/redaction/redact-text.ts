import { maskAssignments } from './assignments';
import { maskRandomRuns, maskShapes } from './shapes';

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
