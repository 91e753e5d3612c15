import type { Observation } from '@/lib/model/observation';
import type { Observer } from '@/server/sources/source';

/** Hands observations over in order and in batches, and never from inside the observer's own call. */
export class Outbox {
  private waiting: Observation[] = [];
  private observer?: Observer;

  open(observer: Observer): void {
    this.observer = observer;
    setImmediate(() => this.flush());
  }

  add(observation: Observation): void {
    if (this.waiting.push(observation) === 1) setImmediate(() => this.flush());
  }

  flush(): void {
    if (!this.observer || this.waiting.length === 0) return;
    const observations = this.waiting;
    this.waiting = [];
    this.observer(observations);
  }

  close(): void {
    this.observer = undefined;
  }
}
