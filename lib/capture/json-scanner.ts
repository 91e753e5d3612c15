const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = [...'"\\{}[]'].map(
  (character) => character.charCodeAt(0),
);

/** Follows the nesting of JSON, line by line, to find where its values end without parsing them. */
export class JsonScanner {
  depth = 0;
  deepest = 0;

  /** Returns the offset after each bracket that closes an outermost value. */
  scan(line: string): number[] {
    const ends: number[] = [];
    for (let index = 0; index < line.length; index++) {
      const code = line.charCodeAt(index);
      if (code === QUOTE) {
        index = endOfString(line, index);
      } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
        this.deepest = Math.max(this.deepest, ++this.depth);
      } else if ((code === CLOSE_BRACE || code === CLOSE_BRACKET) && --this.depth === 0) {
        ends.push(index + 1);
      }
    }
    return ends;
  }
}

function endOfString(line: string, start: number): number {
  for (let end = line.indexOf('"', start + 1); end >= 0; end = line.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (line.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return line.length;
}
