const NEWLINE = 0x0a;

/** Splits UTF-8 bytes into lines as they arrive. Of a longer line, `longest` bytes are kept. */
export class LineSplitter {
  private parts: Buffer[] = [];
  private length = 0;

  constructor(
    private readonly longest: number,
    private readonly onLine: (line: string, wasCut: boolean) => void,
  ) {}

  push(bytes: Buffer): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.add(bytes.subarray(start, end));
      this.finish();
      start = end + 1;
    }
    this.add(bytes.subarray(start));
  }

  /** Passes on a last line that has no newline. */
  end(): void {
    if (this.length > 0) this.finish();
  }

  private add(part: Buffer): void {
    const room = this.longest - this.length;
    if (part.length > 0 && room > 0) this.parts.push(part.subarray(0, room));
    this.length += part.length;
  }

  private finish(): void {
    const { parts, length } = this;
    this.parts = [];
    this.length = 0;
    const line = String(parts.length === 1 ? parts[0] : Buffer.concat(parts));
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line, length > this.longest);
  }
}

/** The words of most formats, then klog's header, then the numbered levels of pino and bunyan. */
const TROUBLE = /err|warn|wrn|fail|fatal|panic|crit|severe|exception|^[EWF]\d{4} |"level":[4-6]0/i;
const SUCCESS = /succe|reconciled|synced|up.to.date|in.sync|ready|healthy|available|complete/i;

/**
 * Picks the lines to keep when a log has more than can be read. Without the successes, an error that
 * was overcome would seem to be the last word. It is far cheaper than parsing, and lets through too
 * many lines rather than too few.
 */
export function likelyOutcome(line: string): 'errors' | 'successes' | undefined {
  if (TROUBLE.test(line)) return 'errors';
  return SUCCESS.test(line) ? 'successes' : undefined;
}
