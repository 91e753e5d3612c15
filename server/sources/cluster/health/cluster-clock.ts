import { formatDuration, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Tuning } from '../tuning';

/** The `Date` header has whole seconds, and Go's servers round them down. */
const HEADER_PRECISION = SECOND;

/** The cluster's time, and whether this machine slept. */
export class ClusterClock {
  /** The cluster's clock less ours. */
  private offset = 0;
  private tickedAt?: number;
  private ticker?: NodeJS.Timeout;

  constructor(private readonly tuning: Tuning) {}

  /** A sentence for the user, if the two clocks are minutes apart. */
  get skew(): string | undefined {
    const distance = Math.abs(this.offset);
    if (distance < MINUTE) return undefined;
    const length = formatDuration(Math.round(distance / MINUTE) * MINUTE);
    const side = this.offset > 0 ? 'ahead of' : 'behind';
    return `The cluster's clock is ${length} ${side} this machine's. Times are the cluster's.`;
  }

  /** After a sleep this stands still until the source is stale, or grace periods would run out. */
  now(): Time {
    return this.fromWall(this.sleptAt() ?? this.tuning.wallClock());
  }

  fromWall(time: number): Time {
    return time + this.offset;
  }

  /** Keeps the offset for as long as it could be right, so that the clock does not jitter. */
  learn(dateHeader: string | undefined, sentAt: number): void {
    const date = Date.parse(dateHeader ?? '');
    if (Number.isNaN(date)) return;
    const least = date - this.tuning.wallClock() - HEADER_PRECISION;
    const most = date - sentAt + 2 * HEADER_PRECISION;
    const fits = (offset: number): boolean => least <= offset && offset <= most;
    if (!fits(this.offset)) this.offset = fits(0) ? 0 : Math.round((least + most) / 2);
  }

  start(onWake: (sleptAt: Time) => void): void {
    this.tickedAt = this.tuning.wallClock();
    this.ticker = setInterval(() => {
      const sleptAt = this.sleptAt();
      if (sleptAt !== undefined) onWake(this.fromWall(sleptAt));
      this.tickedAt = this.tuning.wallClock();
    }, this.tuning.tickInterval);
  }

  stop(): void {
    clearInterval(this.ticker);
    this.tickedAt = undefined;
  }

  private sleptAt(): number | undefined {
    const gap = this.tuning.wallClock() - (this.tickedAt ?? Infinity);
    return gap > this.tuning.sleepGap ? this.tickedAt : undefined;
  }
}
