import { childPath } from '@/lib/model/field-path';
import type { Json, JsonObject } from '@/lib/model/json';
import { childOf, definedKeys } from '../patch';
import type { Patch } from '../patch';

const BOOKKEEPING = new Set(['metadata.resourceVersion', 'metadata.managedFields']);
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*(Z| ?[+-][\d:]+( UTC)?)?$/;

const isTimestamp = (value: unknown): boolean => typeof value === 'string' && TIMESTAMP.test(value);

/**
 * The fields in which a patch of `body` makes a difference that people care for: not bookkeeping,
 * and not a timestamp that only moved, unless it is in the spec.
 */
export function changedFields(body: Json, patch: Patch): string[] {
  const fields: string[] = [];
  const note = (path: string): void => {
    if (!BOOKKEEPING.has(path)) fields.push(path);
  };

  const visit = (from: Json | undefined, edit: Patch, path: string): void => {
    if (Array.isArray(edit)) {
      const hasMoved = isTimestamp(from) && isTimestamp(edit[0]) && !path.startsWith('spec.');
      return hasMoved ? undefined : note(path);
    }
    if (BOOKKEEPING.has(path)) return;
    if (edit.length !== undefined) return note(path);
    if (edit.keys) {
      const kept = new Set(edit.keys);
      const dropped = definedKeys(from as JsonObject).filter((key) => !kept.has(key));
      for (const key of dropped) note(childPath(path, key));
    }
    for (const [key, child] of edit.set) {
      const field = Array.isArray(from) ? `${path}[${key}]` : childPath(path, key);
      visit(childOf(from, key), child, field);
    }
  };

  visit(body, patch, '');
  return fields;
}
