const MAX_ENTRIES = 5000;
const MAX_KEY_LENGTH = 600;

/** Logs repeat their keys, loggers and messages, so what is worked out from one is kept for a while. */
export function remembering<Answer>(work: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    if (text.length > MAX_KEY_LENGTH) return work(text);
    const known = answers.get(text);
    if (known !== undefined) return known;
    const answer = work(text);
    if (answers.size >= MAX_ENTRIES) answers.clear();
    // Joining makes a copy. The text itself may be a slice that keeps a whole chunk of log alive.
    answers.set(` ${text}`.slice(1), answer);
    return answer;
  };
}
