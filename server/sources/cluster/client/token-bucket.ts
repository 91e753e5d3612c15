import { SECOND } from '@/lib/model/time';
import { pause } from '../pause';

/** Allows `rate` a second, and saves up what is unused for `burstSeconds`. */
export class TokenBucket {
  private tokens: number;
  private filledAt = performance.now();
  private queue = Promise.resolve();

  constructor(
    public rate: number,
    private readonly burstSeconds = 1,
  ) {
    this.tokens = rate * burstSeconds;
  }

  tryTake(amount: number): boolean {
    const now = performance.now();
    const earned = ((now - this.filledAt) / SECOND) * this.rate;
    this.tokens = Math.min(this.tokens + earned, Math.max(1, this.rate * this.burstSeconds));
    this.filledAt = now;
    if (this.tokens < amount) return false;
    this.tokens -= amount;
    return true;
  }

  /** First come, first served. One who gave up meanwhile takes nothing. */
  take(signal: AbortSignal): Promise<void> {
    this.queue = this.queue.then(async () => {
      while (!signal.aborted && !this.tryTake(1)) await pause(SECOND / this.rate, signal);
    });
    return this.queue;
  }
}
