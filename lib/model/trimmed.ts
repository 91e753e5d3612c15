/**
 * A copy with no room to grow. V8 gives a list that was pushed to 17 slots, and the engine keeps
 * several short lists for each of up to a million objects.
 */
export function trimmed<Item>(items: readonly Item[]): Item[] {
  return items.slice();
}
