import { isObject } from './json';
import type { Json } from './json';

/** A key, or null for every item of a list. */
type Step = string | null;

export interface FieldValue {
  /** The path with its list indexes filled in. */
  field: string;
  value: Json;
}

const STEP = /(?:^|\.)([^.[\]"\s]+)|\["([^"]+)"\]|\[\]/gy;
const PLAIN_KEY = /^[^.[\]"\s]+$/;

/** Reads `spec.teams[].name` or `metadata.annotations["a.b/c"]`; undefined if it is malformed. */
export function parseFieldPath(path: string): Step[] | undefined {
  const matches = [...path.matchAll(STEP)];
  const lengthRead = matches.reduce((length, [text]) => length + text.length, 0);
  if (path === '' || lengthRead !== path.length) return undefined;
  return matches.map(([, plain, quoted]) => plain ?? quoted ?? null);
}

export function childPath(parent: string, key: string): string {
  if (!PLAIN_KEY.test(key)) return `${parent}["${key}"]`;
  return parent === '' ? key : `${parent}.${key}`;
}

function follow({ field, value }: FieldValue, step: Step): FieldValue[] {
  if (step === null) {
    const items = Array.isArray(value) ? value : [];
    return items.map((item, index) => ({ field: `${field}[${index}]`, value: item }));
  }
  const child = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  if (child === undefined || child === null) return [];
  return [{ field: childPath(field, step), value: child }];
}

/** Paths come from profiles, so there are few, and each is used for every resource of a kind. */
const parsedPaths = new Map<string, Step[] | undefined>();

export function valuesAt(root: Json, path: string): FieldValue[] {
  if (!parsedPaths.has(path)) parsedPaths.set(path, parseFieldPath(path));
  const steps = parsedPaths.get(path);
  if (!steps) return [];
  let found: FieldValue[] = [{ field: '', value: root }];
  for (const step of steps) found = found.flatMap((parent) => follow(parent, step));
  return found;
}

export function valueAt(root: Json, path: string): Json | undefined {
  return valuesAt(root, path)[0]?.value;
}
