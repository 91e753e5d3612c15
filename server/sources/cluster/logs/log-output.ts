import type { LogLine, LogOrigin, LogState } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { TokenBucket } from '../client/rate-limits';
import { likelyOutcome } from '@/server/common/lines';
import type { ClusterAccess } from '../cluster-access';

const BURST_SECONDS = 8;
/** A short line costs the engine about as much as one of this length. */
const LEAST_LINE_COST = 200;

/** Sends one container's lines and coverage, holds back a flood, and counts what was left out. */
export class LogOutput {
  state: LogState = 'pending';
  private why?: string;
  private lines: LogLine[] = [];
  private dropped = 0;
  private whyDropped?: string;
  private dropReport?: NodeJS.Timeout;
  /** Errors and successes have allowances of their own, so that chatter cannot crowd them out. */
  private readonly allowances: Record<'any' | 'errors' | 'successes', TokenBucket>;

  constructor(
    private readonly access: ClusterAccess,
    private readonly origin: LogOrigin,
  ) {
    const bucket = (): TokenBucket =>
      new TokenBucket(access.tuning.logBytesPerSecond, BURST_SECONDS);
    this.allowances = { any: bucket(), errors: bucket(), successes: bucket() };
    this.sendCoverage(access.now());
  }

  add({ at, text }: LogLine): void {
    if (this.lines.push({ at, text }) === 1) queueMicrotask(() => this.sendLines());
  }

  addUnlessFlooded(line: LogLine): void {
    const cost = Math.max(line.text.length, LEAST_LINE_COST);
    if (this.allowances.any.tryTake(cost)) return this.add(line);
    const outcome = likelyOutcome(line.text);
    if (!outcome) {
      return this.countDropped(
        'the container logs so fast that only errors, warnings and successes are read',
      );
    }
    if (this.allowances[outcome].tryTake(cost)) this.add(line);
    else this.countDropped(`the container logs ${outcome} faster than they can be read`);
  }

  countDropped(why: string): void {
    this.dropped += 1;
    this.whyDropped = why;
    this.dropReport ??= setTimeout(() => this.sendCoverage(this.access.now()), SECOND).unref();
  }

  report(state: LogState, why?: string, at: Time = this.access.now()): void {
    if (state === this.state) return;
    this.state = state;
    this.why = why;
    this.sendCoverage(at);
  }

  private sendLines(): void {
    if (this.lines.length === 0) return;
    this.access.emit({ type: 'log', origin: this.origin, lines: this.lines });
    this.lines = [];
  }

  private sendCoverage(at: Time): void {
    clearTimeout(this.dropReport);
    this.dropReport = undefined;
    this.sendLines();
    const { origin, state, dropped } = this;
    const why = this.why ?? this.whyDropped;
    this.access.emit({ type: 'log-coverage', origin, state, at, why, dropped });
  }
}
