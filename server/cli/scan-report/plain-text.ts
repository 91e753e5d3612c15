/** Controls, which a terminal would obey, marks that reorder text, and what XML cannot hold. */
const UNSAFE = /[\p{Cc}\p{Cs}\u061C\u200E\u200F\u2028-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu;

/** Text from a cluster as one harmless line. */
export function plainText(text: string): string {
  return text.replace(/[\t\r\n][\t\r\n ]*/g, ' ').replace(UNSAFE, '\uFFFD');
}

export function plainLines(text: string): string {
  return text.split('\n').map(plainText).join('\n');
}

const LONGEST_QUOTE = 400;

/** A message or a log line, which may be pages long. */
export function excerpt(text: string): string {
  return plainText(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** The first few, and a line that counts the rest. */
export function firstFew(texts: string[], most: number): string[] {
  return texts.length <= most + 1
    ? texts
    : [...texts.slice(0, most), `… and ${texts.length - most} more`];
}

export function section(title: string, lines: string[]): string {
  const body = lines.length > 0 ? lines : ['None.'];
  return [title, ...body.map((line) => `  ${plainText(line)}`)].join('\n');
}
