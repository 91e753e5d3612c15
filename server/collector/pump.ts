import { setImmediate as yieldToInput } from 'node:timers/promises';
import type { Observation } from '@/lib/model/observation';
import type { Batch, RivalClaim } from '@/server/engine/batch';
import type { Engine } from '@/server/engine/engine';
import type { LiveSource } from '@/server/sources/source';
import { Alarm } from './alarm';
import { hasChanges } from './committer';
import type { Committer } from './committer';

type PumpedEngine = Pick<Engine, 'observe' | 'setRivals' | 'flush' | 'nextDeadline'>;

/** Observations that come this close together share a commit. */
const GATHER_FOR = 20;
/** Each commit writes out every page that it touched, so a backlog is cheaper in large ones. */
const RESOURCES_PER_BATCH = 2000;
/** No input is read for this long while there is a backlog, which makes the cluster wait for us. */
const WORK_WITHOUT_INPUT_FOR = 50;
const MAX_UNSAVED_OBSERVATIONS = 50_000;

/** Moves a source's observations through its engine into the store, until stopped or broken. */
export class Pump {
  private readonly alarm = new Alarm();
  private readonly replayed: Batch[] = [];
  private isCommitting = false;
  private unsaved = 0;

  /** `end` is aborted to stop the pump, and by the pump with the error that broke it. */
  constructor(
    private readonly source: LiveSource,
    private readonly engine: PumpedEngine,
    private readonly committer: Committer,
    private readonly end: AbortController,
  ) {}

  async run(): Promise<void> {
    this.end.signal.addEventListener('abort', () => this.alarm.ringWithin(0));
    this.source.start((observations) => this.observe(observations));
    while (!this.end.signal.aborted) {
      await this.work();
      await this.rest();
    }
  }

  /** Saves what has been seen and not yet committed. */
  async drain(): Promise<void> {
    do await this.commitNext();
    while (this.untilWork() <= 0);
  }

  setRivals(claims: RivalClaim[]): void {
    this.engine.setRivals(claims);
    this.alarm.ringWithin(GATHER_FOR);
  }

  private observe(observations: Observation[]): void {
    if (this.end.signal.aborted) return;
    try {
      this.take(observations);
      this.alarm.ringWithin(GATHER_FOR);
    } catch (error) {
      this.end.abort(error);
    }
  }

  private take(observations: Observation[]): void {
    // A source cannot be paused. Starting over costs a gap in the history, which is recorded.
    if (this.isCommitting) this.unsaved += observations.length;
    if (this.unsaved > MAX_UNSAVED_OBSERVATIONS) {
      throw new Error('more has changed than can be held until the database takes it');
    }
    this.engine.observe(observations);
    // The demo replays its history by moving its clock, so each step is judged at its own time.
    if (this.source.identity.type !== 'demo') return;
    const batch = this.engine.flush();
    if (hasChanges(batch)) this.replayed.push(batch);
  }

  private async work(): Promise<void> {
    const until = performance.now() + WORK_WITHOUT_INPUT_FOR;
    do await this.commitNext();
    while (this.untilWork() <= 0 && performance.now() < until && !this.end.signal.aborted);
  }

  private async commitNext(): Promise<void> {
    const batch = this.replayed.shift() ?? this.engine.flush(RESOURCES_PER_BATCH);
    this.isCommitting = true;
    await this.committer.commit(batch);
    this.isCommitting = false;
    this.unsaved = 0;
  }

  private rest(): Promise<void> {
    const delay = Math.min(this.untilWork(), this.committer.untilHeartbeat());
    return delay <= 0 ? yieldToInput() : this.alarm.sleep(delay);
  }

  private untilWork(): number {
    if (this.replayed.length > 0) return 0;
    return (this.engine.nextDeadline() ?? Infinity) - this.source.now();
  }
}
