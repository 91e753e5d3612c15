// An object's history is its latest body and one patch for each earlier revision. Patches are
// stored, so every later release must be able to apply these forms.
import { diffArrays } from 'diff';
import { isObject } from '@/lib/model/json';
import type { Json, JsonObject } from '@/lib/model/json';

/**
 * Turns one JSON value into another: `[value]` replaces it, and an edit changes some children.
 * Unlike JSON Patch, it keeps the order of keys, so a rebuilt object prints as it did.
 */
export type Patch = [Json] | Edit;

interface Edit {
  set: [string, Patch][];
  /** An object's keys afterwards, where they differ. */
  keys?: string[];
  /** A list's length afterwards, where it differs. */
  length?: number;
}

/** Edits a value's JSON text. A string is new text, and a pair is a slice of the old text. */
interface TextDelta {
  pieces: (string | [start: number, end: number])[];
}

/** A patch that is longer than this is also tried as a text delta. */
const LONG_PATCH = 2000;
/** Diffing is quadratic in the number of edits. Past this many, the changed part is kept whole. */
const MOST_TEXT_EDITS = 500;
/** JSON text is compared in parts that end at a comma or at an escaped line break. */
const PART_END = /(?<=,|\\n)/;

export function definedKeys(object: JsonObject): string[] {
  const keys: string[] = [];
  for (const key in object) if (object[key] !== undefined) keys.push(key);
  return keys;
}

export function childOf(parent: Json | undefined, key: string): Json | undefined {
  if (typeof parent !== 'object' || parent === null) return undefined;
  return Object.hasOwn(parent, key) ? (parent as JsonObject)[key] : undefined;
}

function editList(from: Json[], to: Json[]): Edit | undefined {
  const set: Edit['set'] = [];
  to.forEach((item, index) => {
    const patch = createPatch(from[index], item ?? null);
    if (patch) set.push([String(index), patch]);
  });
  if (from.length !== to.length) return { set, length: to.length };
  return set.length > 0 ? { set } : undefined;
}

function editObject(from: JsonObject, to: JsonObject): Edit | undefined {
  const before = definedKeys(from);
  const keys = definedKeys(to);
  const sameKeys = before.length === keys.length && keys.every((key, i) => key === before[i]);
  const set: Edit['set'] = [];
  for (const key of keys) {
    const patch = createPatch(sameKeys ? from[key] : childOf(from, key), to[key] ?? null);
    if (patch) set.push([key, patch]);
  }
  if (!sameKeys) return { set, keys };
  return set.length > 0 ? { set } : undefined;
}

/** Undefined where the two are equal. */
export function createPatch(from: Json | undefined, to: Json): Patch | undefined {
  if (from === to) return undefined;
  if (Array.isArray(from) && Array.isArray(to)) return editList(from, to);
  return isObject(from) && isObject(to) ? editObject(from, to) : [to];
}

/** Leaves `from` as it is, and shares with it what did not change. */
export function applyPatch(from: Json | undefined, patch: Patch): Json {
  if (Array.isArray(patch)) return patch[0];
  const edits = new Map(patch.set);
  const patched = (key: string): Json => {
    const [child, edit] = [childOf(from, key), edits.get(key)];
    return edit ? applyPatch(child, edit) : (child ?? null);
  };
  if (Array.isArray(from)) {
    return Array.from({ length: patch.length ?? from.length }, (_, i) => patched(String(i)));
  }
  const keys = patch.keys ?? definedKeys(from as JsonObject);
  return Object.fromEntries(keys.map((key) => [key, patched(key)]));
}

function createTextDelta(from: string, to: string): TextDelta {
  const shortest = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shortest && from[head] === to[head]) head++;
  while (tail < shortest - head && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const middleOf = (text: string): string[] => text.slice(head, text.length - tail).split(PART_END);
  const changes = diffArrays(middleOf(from), middleOf(to), { maxEditLength: MOST_TEXT_EDITS });

  const middle: TextDelta['pieces'] = changes ? [] : [middleOf(to).join('')];
  let position = head;
  for (const { added, removed, value } of changes ?? []) {
    const text = value.join('');
    if (added) middle.push(text);
    else if (!removed) middle.push([position, position + text.length]);
    if (!added) position += text.length;
  }
  return { pieces: [[0, head], ...middle, [from.length - tail, from.length]] };
}

/**
 * The text to store for a patch from `from` to `to`. A patch repeats the whole of a string in which
 * one line changed, and every item of a list that moved up by one, which a text delta does not.
 */
export function storedPatch(from: Json, to: Json, patch = createPatch(from, to)): string {
  const whole = JSON.stringify(patch ?? { set: [] });
  if (whole.length <= LONG_PATCH) return whole;
  const delta = JSON.stringify(createTextDelta(JSON.stringify(from), JSON.stringify(to)));
  return delta.length < whole.length ? delta : whole;
}

/** The first revision has no patch, which leaves the body as it is. */
export function applyStoredPatch(from: Json, stored: string | null): Json {
  if (stored === null) return from;
  const patch = JSON.parse(stored) as Patch | TextDelta;
  if (!('pieces' in patch)) return applyPatch(from, patch);
  const text = JSON.stringify(from);
  const pieces = patch.pieces.map((piece) => (Array.isArray(piece) ? text.slice(...piece) : piece));
  return JSON.parse(pieces.join('')) as Json;
}
