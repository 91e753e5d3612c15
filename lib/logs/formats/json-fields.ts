import { asObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';

const SUBJECT_KEYS = ['name', 'namespace', 'kind'];
const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"(?:: ?"([^"\\]*)")?|[{}[\]]/g;

export function parseJsonObject(text: string): JsonObject | undefined {
  if (!text.endsWith('}')) return undefined;
  try {
    return asObject(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function firstTopLevelValue(text: string, key: string): string | undefined {
  let depth = 0;
  for (const [token, value] of text.matchAll(STRING_OR_BRACKET)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    else if (depth === 1 && token.startsWith(`"${key}":`)) return value;
  }
  return undefined;
}

/**
 * zap writes a logger's context first and a call's own keys after it, even when they are the same
 * keys. JSON.parse keeps the last, but it is the first that names the resource being reconciled.
 */
export function parseJsonFields(text: string): JsonObject | undefined {
  const fields = parseJsonObject(text);
  if (!fields || fields.controllerKind !== undefined) return fields;
  for (const key of SUBJECT_KEYS) {
    if (typeof fields[key] !== 'string') continue;
    const written = `"${key}":`;
    if (!text.includes(written, text.indexOf(written) + 1)) continue;
    fields[key] = firstTopLevelValue(text, key) ?? fields[key];
  }
  return fields;
}
