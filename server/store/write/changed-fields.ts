import { childPath } from '@/lib/model/field-path';
import type { Json } from '@/lib/model/json';
import { childOf, definedKeys } from '../patch';
import type { Patch } from '../patch';
import type { JsonObject } from '@/lib/model/json';

const BOOKKEEPING = new Set(['metadata.resourceVersion', 'metadata.managedFields']);
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.]*(Z| ?[+-][\d:]+( UTC)?)?$/;

const isTimestamp = (value: unknown): boolean => typeof value === 'string' && TIMESTAMP.test(value);

/**
 * The fields in which a patch of `from` makes a difference that people care for: not bookkeeping,
 * and not a timestamp that only moved, unless it is in the spec.
 */
export function changedFields(from: Json | undefined, patch: Patch, path = ''): string[] {
  if (BOOKKEEPING.has(path)) return [];
  if (Array.isArray(patch)) {
    const moved = isTimestamp(from) && isTimestamp(patch[0]) && !path.startsWith('spec.');
    return moved ? [] : [path];
  }
  if (Array.isArray(from)) {
    if (patch.length !== undefined) return [path];
    return patch.set.flatMap(([i, edit]) => changedFields(childOf(from, i), edit, `${path}[${i}]`));
  }
  const kept = patch.keys && new Set(patch.keys);
  const dropped = kept ? definedKeys(from as JsonObject).filter((key) => !kept.has(key)) : [];
  return [
    ...dropped.map((key) => childPath(path, key)).filter((field) => !BOOKKEEPING.has(field)),
    ...patch.set.flatMap(([key, edit]) =>
      changedFields(childOf(from, key), edit, childPath(path, key)),
    ),
  ];
}
