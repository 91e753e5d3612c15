const CACHE_LIMIT = 10_000;

/**
 * For functions of keys and reasons: a cluster has few, and each is met thousands of times. An LRU cache
 * would allocate all its room at the start, for each of these functions.
 */
export function memoised<T>(compute: (text: string) => T): (text: string) => T {
  const cache = new Map<string, T>();
  return (text) => {
    const known = cache.get(text);
    if (known !== undefined || cache.has(text)) return known as T;
    if (cache.size >= CACHE_LIMIT) cache.clear();
    const value = compute(text);
    cache.set(text, value);
    return value;
  };
}

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** The lower-case words of `TLSNotReady`, `CREATE_FAILED` or a sentence. */
export function splitWords(text: string): string[] {
  const words = text.replaceAll("n't", ' not').match(WORD) ?? [];
  return words.map((word) => word.toLowerCase());
}

/** A set written as words with spaces between them. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
