import type { ConnectionChanged, SourceState } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Gap } from './batch';

/** After an outage, watches need a moment to bring what was missed. Timers that ran out wait for it. */
const CATCHING_UP = 2 * SECOND;
const KEPT_WARNINGS = 200;

/** Whether the source is current, and what it has had to say about itself. */
export class Connection {
  state: SourceState;
  since: Time;
  why: string | undefined;
  readonly warnings = new Set<string>();
  /** Nothing is judged before this: never while the source is stale. */
  heldUntil: Time = 0;
  private gap: Gap | undefined;
  private unsentGaps: Gap[] = [];

  constructor(isLive: boolean, now: Time) {
    this.state = isLive ? 'connecting' : 'capture';
    this.since = now;
  }

  change({ state, at, why }: ConnectionChanged, now: Time): void {
    this.why = why;
    if (state === this.state) return;
    if (state === 'stale') {
      this.gap = { from: at, to: null, why: why ?? 'The cluster could not be reached' };
      this.unsentGaps.push(this.gap);
      this.heldUntil = Infinity;
    } else if (this.gap) {
      this.unsentGaps = [
        ...this.unsentGaps.filter((gap) => gap !== this.gap),
        { ...this.gap, to: at },
      ];
      this.gap = undefined;
      this.heldUntil = now + CATCHING_UP;
    }
    this.state = state;
    this.since = at;
  }

  warn(text: string): void {
    if (this.warnings.size < KEPT_WARNINGS) this.warnings.add(text);
    else this.warnings.add('There were more warnings than these.');
  }

  takeGaps(): Gap[] {
    const gaps = this.unsentGaps;
    this.unsentGaps = [];
    return gaps;
  }
}
