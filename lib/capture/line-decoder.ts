import { LIMITS } from './limits';

const TERMINAL_CODE =
  // eslint-disable-next-line no-control-regex
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\)|[()][A-Z0-9])/g;
const LINE_BREAK = /\r*\n|\r/;
/** Files joined with `>>` have marks in the middle, and a NUL is what is left of mixed encodings. */
const INVISIBLE = /[\uFEFF\0]|\uFFFD\uFFFD(?=.\0)/g;
/** What 8-bit text looks like when it was appended to UTF-16: one long line with no ASCII in it. */
const APPENDED_BYTES = /^[\u0100-\uFFFF]{40}/;
const SAMPLE_BYTES = 512;

/** Undefined for bytes that are not text. */
export function detectEncoding(head: Uint8Array): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe)
    return head[2] === 0 && head[3] === 0 ? undefined : 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';

  const sample = head.subarray(0, SAMPLE_BYTES);
  const zerosAt = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (even === 0 && odd > sample.length / 4) return 'utf-16le';
  if (odd === 0 && even > sample.length / 4) return 'utf-16be';
  const controls = sample.filter((byte) => byte < 7 || (byte > 13 && byte < 26)).length;
  return controls > sample.length / 50 ? undefined : 'utf-8';
}

/** Turns bytes, however they are cut into chunks, into lines as they were before someone saved them. */
export class LineDecoder {
  /** How many lines were too long, and were cut short. */
  shortened = 0;
  private readonly decoder: TextDecoder;
  private unfinished = '';
  private limit: number = LIMITS.line;
  private overflowed = false;
  private heldReturn = '';

  constructor(
    encoding: string,
    private readonly holdsJson = true,
  ) {
    this.decoder = new TextDecoder(encoding);
  }

  push(bytes: Uint8Array): string[] {
    const text = this.heldReturn + this.decoder.decode(bytes, { stream: true });
    // A carriage return at the end may be half of a line break.
    let end = text.length;
    while (text[end - 1] === '\r') end--;
    this.heldReturn = end < text.length ? '\r' : '';
    return this.split(text.slice(0, end).replace(INVISIBLE, ''));
  }

  end(): string[] {
    if (this.decoder.encoding === 'utf-16le' && APPENDED_BYTES.test(this.unfinished)) {
      const units = Uint16Array.from(this.unfinished.split(''), (unit) => unit.charCodeAt(0));
      const rest = new LineDecoder('utf-8');
      return [...rest.push(new Uint8Array(units.buffer)), ...rest.end()];
    }
    return this.unfinished === '' ? [] : [clean(this.unfinished)];
  }

  private split(text: string): string[] {
    const lines = text.includes('\r') ? text.split(LINE_BREAK) : text.split('\n');
    const rest = lines.pop() ?? '';
    if (lines.length > 0) {
      this.extend(lines[0] ?? '');
      lines[0] = this.unfinished;
      this.unfinished = '';
      this.overflowed = false;
    }
    this.extend(rest);
    return lines.map(clean);
  }

  private extend(text: string): void {
    if (this.overflowed) return;
    if (this.unfinished === '') {
      this.limit = this.holdsJson && /^\s*[{[]/.test(text) ? LIMITS.jsonLine : LIMITS.line;
    }
    const room = this.limit - this.unfinished.length;
    this.unfinished += text.slice(0, room);
    this.overflowed = text.length > room;
    if (this.overflowed) this.shortened++;
  }
}

function clean(line: string): string {
  const plain = line.includes('\x1b') ? line.replace(TERMINAL_CODE, '') : line;
  // Browsers and chats keep the spacing of text by turning it into no-break spaces.
  return plain.includes('\u00A0') ? plain.replaceAll('\u00A0', ' ') : plain;
}
