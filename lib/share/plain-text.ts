/** Line breaks, control codes, and the marks that reverse the direction of the text after them. */
const UNPRINTABLE = /[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu;

/** Invisible, and enough to stop a chat from reading a mention, an emoji code or a link. */
export const BREAK = '\u200b';

function shorten(text: string, limit: number): string {
  const characters = [...text];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : text;
}

export function oneLine(text: string, limit = 400): string {
  return shorten(text.replace(UNPRINTABLE, ' ').trim(), limit);
}

export function defuse(text: string): string {
  return text
    .replace(/[@#](?=\S)/g, `$&${BREAK}`)
    .replace(/:(?=\/\/|[\w+-]*[a-z][\w+-]*:)/gi, `:${BREAK}`)
    .replace(/\bwww(?=\.)/gi, `$&${BREAK}`);
}
