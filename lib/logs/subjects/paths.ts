/** A word, or several with slashes between them, by its offsets in a text. */
export interface Path {
  start: number;
  /** Where the part after the last slash starts. */
  lastPart: number;
  end: number;
}

const SLASH = '/'.charCodeAt(0);
const DOT = '.'.charCodeAt(0);
const HYPHEN = '-'.charCodeAt(0);
const IN_PATH = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w./-]/.test(String.fromCharCode(code))),
);

function isInPath(code: number): boolean {
  return code < IN_PATH.length && IN_PATH[code] === 1;
}

function startsPath(code: number): boolean {
  return isInPath(code) && code !== DOT && code !== HYPHEN;
}

/** With no dots at its end. Every word of a log comes here, and a pattern takes much longer. */
export function nextPath(text: string, from: number): Path | undefined {
  let start = from;
  while (start < text.length && !startsPath(text.charCodeAt(start))) start++;
  if (start === text.length) return undefined;

  let lastPart = start;
  let end = start;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (!isInPath(code)) break;
    if (code === SLASH) lastPart = index + 1;
    if (code !== DOT) end = index + 1;
  }
  return { start, lastPart, end };
}
