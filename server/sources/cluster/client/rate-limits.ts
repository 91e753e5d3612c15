import pLimit from 'p-limit';
import type { LimitFunction } from 'p-limit';
import { SECOND } from '@/lib/model/time';
import { pause } from '@/server/common/pause';
import type { Tuning } from '../tuning';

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

  /** Callers are served in order. One whose signal was aborted takes no token. */
  take(signal: AbortSignal): Promise<void> {
    this.queue = this.queue.then(async () => {
      while (!signal.aborted && !this.tryTake(1)) await pause(SECOND / this.rate, signal);
    });
    return this.queue;
  }
}

const SAMPLES = 9;
const SLOWEST_PACE = 0.02;

/** Holds back what we ask of an API server, and more so the slower that it answers. */
export class RateLimits {
  readonly requests: TokenBucket;
  readonly forbiddenRetries: TokenBucket;
  readonly emptyWatchChecks: TokenBucket;
  readonly lists: LimitFunction;
  /** Failing kinds have their own limit, so that they cannot hold up the kinds that work. */
  readonly failingLists = pLimit(2);
  readonly gets: LimitFunction;
  readonly logReads: LimitFunction;
  private readonly latencies = new Array<number>(SAMPLES).fill(0);

  constructor(private readonly tuning: Tuning) {
    this.requests = new TokenBucket(tuning.requestsPerSecond);
    this.forbiddenRetries = new TokenBucket(tuning.forbiddenRetriesPerSecond);
    this.emptyWatchChecks = new TokenBucket(tuning.emptyWatchChecksPerSecond);
    this.lists = pLimit(tuning.concurrentLists);
    this.gets = pLimit(tuning.concurrentGets);
    this.logReads = pLimit(tuning.concurrentLogReads);
  }

  /** Goes by the median, because one slow kind is not a slow server. */
  recordLatency(latency: number): void {
    this.latencies.shift();
    this.latencies.push(latency);
    const median = this.latencies.toSorted((a, b) => a - b)[Math.floor(SAMPLES / 2)] ?? 0;
    const pace = Math.min(1, Math.max(SLOWEST_PACE, (this.tuning.healthyLatency / median) ** 2));
    this.requests.rate = this.tuning.requestsPerSecond * pace;
    this.lists.concurrency = Math.ceil(this.tuning.concurrentLists * pace);
    this.gets.concurrency = Math.ceil(this.tuning.concurrentGets * pace);
  }

  /** A 429 comes back quickly, but counts as a slow answer, because the server is overloaded. */
  recordRejection(): void {
    this.recordLatency(3 * this.tuning.healthyLatency);
  }
}
