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
