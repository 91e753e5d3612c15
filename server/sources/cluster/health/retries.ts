import { backoff, jittered } from '@/lib/model/backoff';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { messageOf } from '@/server/common/user-error';
import { pause } from '@/server/common/pause';
import { ApiError, hasStatus, SilenceError } from '../client/api-error';
import type { ClusterAccess } from '../cluster-access';
import type { Tuning } from '../tuning';

export interface Trouble {
  state: 'forbidden' | 'failing';
  /** When it began. */
  at: Time;
  why: string;
}

/** A restarting API server answers 403 even to authorised users, so one failure proves nothing. */
const TRIES_IF_REFUSED_FROM_THE_START = 2;
const TRIES = 4;
const LONGEST_RETRY_AFTER = 5 * MINUTE;

/** Any other error status shows that the API server is up. */
export function mayBeOutage(error: unknown): boolean {
  return !(error instanceof ApiError) || error.status === 401 || error.status >= 500;
}

/** Our own back-off, or longer if the server asks for that. */
export function retryDelay(error: unknown, failures: number, tuning: Tuning): number {
  const asked = error instanceof ApiError ? Math.min(error.retryAfter, LONGEST_RETRY_AFTER) : 0;
  return Math.max(asked, jittered(backoff(failures, tuning.firstBackoff, tuning.longestBackoff)));
}

/** Decides when a watch or a log stream reports its failures, and when it tries again. */
export class Retries {
  private failures = 0;
  private failingSince?: Time;
  private hasWorked = false;
  private reported?: Trouble;

  constructor(
    private readonly access: ClusterAccess,
    private readonly signal: AbortSignal,
    private readonly report: (trouble: Trouble, error: unknown) => void,
  ) {
    signal.addEventListener('abort', () => access.link.status.caughtUp(this));
  }

  get isInTrouble(): boolean {
    return this.reported !== undefined;
  }

  succeeded(): void {
    this.failures = 0;
    this.failingSince = undefined;
    this.reported = undefined;
    this.hasWorked = true;
    this.access.link.status.caughtUp(this);
  }

  /** Resolves when it is time to try again. `heardAt` dates the start of a timeout. */
  async failed(error: unknown, heardAt?: Time): Promise<void> {
    const { link } = this.access;
    if (this.signal.aborted) return;
    if (!this.reported) link.status.fellBehind(this);
    const now = this.access.now();
    this.failingSince ??= error instanceof SilenceError ? (heardAt ?? now - error.length) : now;
    if (mayBeOutage(error) && (await link.isServerDown())) return link.whenUp();
    if (this.signal.aborted) return;

    this.failures += 1;
    if (this.failures >= this.triesFor(error)) this.reportTrouble(error, this.failingSince);
    await this.wait(error);
    await link.whenUp();
  }

  private triesFor(error: unknown): number {
    if (error instanceof SilenceError) return 1;
    return hasStatus(error, 400, 403, 404) && !this.hasWorked
      ? TRIES_IF_REFUSED_FROM_THE_START
      : TRIES;
  }

  private reportTrouble(error: unknown, at: Time = this.access.now()): void {
    const state = hasStatus(error, 403) ? 'forbidden' : 'failing';
    if (state !== this.reported?.state) {
      this.reported = { state, at, why: messageOf(error) };
      this.report(this.reported, error);
    }
    this.access.link.status.caughtUp(this);
  }

  private async wait(error: unknown): Promise<void> {
    const { client, tuning } = this.access;
    if (this.reported?.state === 'forbidden') {
      await pause(jittered(tuning.forbiddenRetry), this.signal);
      await client.throttle.forbiddenRetries.take(this.signal);
    } else {
      await pause(retryDelay(error, this.failures, tuning), this.signal);
    }
  }
}
