import type { LogLine } from '@/lib/model/observation';
import { formatTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

export interface StampedLine extends LogLine {
  at: Time;
  /** Nanoseconds past `at`. */
  nanos: number;
}

const STAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,3}(\d*))?(?:Z|[+-]\d\d:\d\d)(?: |$)/;

/** Undefined for a line with no timestamp, which is an error from the kubelet itself. */
export function parseStampedLine(line: string): StampedLine | undefined {
  const match = STAMP.exec(line);
  if (!match) return undefined;
  const [stamp, finer = ''] = match;
  const at = Date.parse(stamp.trimEnd());
  if (Number.isNaN(at)) return undefined;
  return { at, nanos: Number(finer.padEnd(6, '0')), text: line.slice(stamp.length) };
}

/** How far a container's log was read. `sinceTime` has whole seconds, so each read repeats lines. */
export class LogCursor {
  private nanos = 0;
  /** How many lines had exactly the newest stamp. */
  private ties = 0;

  constructor(private at: Time) {}

  get sinceTime(): string {
    return formatTime(Math.floor(this.at / SECOND) * SECOND);
  }

  /** For one read: says of each of its lines, in turn, whether it is new. */
  beginRead(): (line: StampedLine) => boolean {
    let tiesToSkip = this.ties;
    let isPastRepeats = false;
    return (line) => {
      const order = line.at - this.at || line.nanos - this.nanos;
      if (!isPastRepeats && (order < 0 || (order === 0 && tiesToSkip-- > 0))) return false;
      // From here on nothing is dropped: stdout and stderr can be a little out of order.
      isPastRepeats = true;
      if (order === 0) this.ties += 1;
      if (order > 0) this.moveTo(line);
      return true;
    };
  }

  private moveTo({ at, nanos }: StampedLine): void {
    this.at = at;
    this.nanos = nanos;
    this.ties = 1;
  }
}
