// What the engine keeps for each of many thousands of resources is made small with these.
import { memoised } from './words';

/** The one empty list, which all may share because nobody can add to it. */
export const NONE: readonly never[] = [];

/**
 * A list that was built item by item has room for sixteen more,
 * and even an empty one takes 32 bytes. Together, that would be a quarter of the engine's memory.
 */
export function compact<Item>(list: readonly Item[]): readonly Item[] {
  return list.length === 0 ? NONE : list.slice();
}

/** One copy of a text that most resources of a kind have, such as the path of a field. */
export const interned = memoised((text) => text);
