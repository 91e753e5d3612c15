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

function childOf(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? (value[key] ?? undefined) : undefined;
}

function follow({ field, value }: FieldValue, step: Step): FieldValue[] {
  if (step === null) {
    const items = Array.isArray(value) ? value : [];
    return items.map((item, index) => ({ field: `${field}[${index}]`, value: item }));
  }
  const child = childOf(value, step);
  return child === undefined ? [] : [{ field: childPath(field, step), value: child }];
}

/** Paths come from profiles, so there are few, and each is used for every resource of a kind. */
const parsedPaths = new Map<string, Step[] | undefined>();

function stepsOf(path: string): Step[] | undefined {
  if (!parsedPaths.has(path)) parsedPaths.set(path, parseFieldPath(path));
  return parsedPaths.get(path);
}

export function valuesAt(root: Json, path: string): FieldValue[] {
  const steps = stepsOf(path);
  if (!steps || valueAt(root, path) === undefined) return [];
  let found: FieldValue[] = [{ field: '', value: root }];
  for (const step of steps) found = found.flatMap((parent) => follow(parent, step));
  return found;
}

function firstValue(value: Json | undefined, steps: Step[], position: number): Json | undefined {
  const step = steps[position];
  if (step === undefined) return value;
  if (step !== null) return firstValue(childOf(value, step), steps, position + 1);
  for (const item of Array.isArray(value) ? value : []) {
    const found = firstValue(item, steps, position + 1);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function valueAt(root: Json, path: string): Json | undefined {
  const steps = stepsOf(path);
  return steps && firstValue(root, steps, 0);
}
