import { compact } from '@/lib/model/compact';
import { childPath } from '@/lib/model/field-path';
import type { Json } from '@/lib/model/json';

/**
 * A spec as hashes: each leaf's path and then its value. That is enough to see a change and its
 * undoing, at a fraction of the memory that the spec would take.
 */
export type SpecDigest = readonly number[];

export interface FieldChange {
  /** The hash of the field's path. */
  id: number;
  /** Hashes of the values. Absent where the field was, or now is, unset. */
  before?: number;
  after?: number;
  /** The path and the new value. Not known for a field that was removed. */
  field?: string;
  value?: string;
}

type Scalar = string | number | boolean;

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const LONGEST_VALUE = 80;

export function hashText(text: string, seed: number = FNV_OFFSET): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  }
  // The last round separates path steps, and the shift keeps the result a small integer.
  return Math.imul(hash ^ 0xff, FNV_PRIME) >> 1;
}

type Visit = (id: number, value: Scalar, field: string | undefined) => void;

/** Paths are spelt out only when `field` is given, because most walks need only the hashes. */
function walk(value: Json | undefined, id: number, field: string | undefined, visit: Visit): void {
  if (value === null || value === undefined) return;
  if (typeof value !== 'object') return visit(id, value, field);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      walk(item, hashText(String(index), id), field && `${field}[${index}]`, visit);
    }
    return;
  }
  for (const key in value)
    walk(value[key], hashText(key, id), field && childPath(field, key), visit);
}

export function digestSpec(spec: Json | undefined): SpecDigest {
  const digest: number[] = [];
  walk(spec, 0, undefined, (id, value) => digest.push(id, hashText(String(value))));
  return compact(digest);
}

export function diffSpec(before: SpecDigest, spec: Json | undefined): FieldChange[] {
  const previous = new Map<number, number | undefined>();
  for (let index = 0; index < before.length; index += 2) {
    previous.set(before[index] ?? 0, before[index + 1]);
  }
  const changes: FieldChange[] = [];
  walk(spec, 0, 'spec', (id, scalar, field) => {
    const value = String(scalar);
    const after = hashText(value);
    if (previous.get(id) !== after) {
      changes.push({
        id,
        before: previous.get(id),
        after,
        field,
        value: value.slice(0, LONGEST_VALUE),
      });
    }
    previous.delete(id);
  });
  for (const [id, removed] of previous) changes.push({ id, before: removed });
  return changes;
}

export function sameDigest(a: SpecDigest, b: SpecDigest): boolean {
  return a.length === b.length && a.every((hash, index) => hash === b[index]);
}
