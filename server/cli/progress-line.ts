import { plainText } from './scan-report/plain-text';

const QUIET_AT_FIRST = 500;
const REDRAW_INTERVAL = 100;
const ERASE_LINE = '\r\x1b[K';

type Terminal = Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>;

/** One line that rewrites itself. It shows only on a terminal, and only once the work is slow. */
export class ProgressLine {
  private nextDraw: number;
  private drawn = false;

  constructor(
    private readonly terminal: Terminal,
    private readonly now: () => number = Date.now,
  ) {
    this.nextDraw = now() + QUIET_AT_FIRST;
  }

  show(text: string): void {
    if (!this.terminal.isTTY || this.now() < this.nextDraw) return;
    this.nextDraw = this.now() + REDRAW_INTERVAL;
    this.drawn = true;
    this.terminal.write(ERASE_LINE + plainText(text).slice(0, (this.terminal.columns || 80) - 1));
  }

  clear(): void {
    if (this.drawn) this.terminal.write(ERASE_LINE);
    this.drawn = false;
  }
}
