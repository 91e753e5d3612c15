const MAX_ENTRIES = 2000;
const MAX_KEY_LENGTH = 600;
/** A full table is kept for a while, so that texts which never repeat are mostly not stored. */
const MISSES_BEFORE_CLEARING = 25 * MAX_ENTRIES;

/** A slice keeps a whole chunk of log alive, and is slow to compare. Joining makes a plain copy. */
function detached(text: string): string {
  return [text.slice(0, 1), text.slice(1)].join('');
}

/** Logs repeat their keys, loggers and messages, so what is worked out from one is kept for a while. */
export function remembering<Answer>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  let misses = 0;
  return (text) => {
    if (text.length > MAX_KEY_LENGTH) return work(text);
    const known = answers.get(text);
    if (known !== undefined) return known;
    if (++misses > MISSES_BEFORE_CLEARING) {
      answers.clear();
      misses = 0;
    }
    if (answers.size >= MAX_ENTRIES) return work(text);
    const copy = detached(text);
    const answer = work(copy);
    answers.set(copy, answer);
    return answer;
  };
}
