import type { Time } from '@/lib/model/time';

/** Acts on a cluster, and yields how long to wait before it goes on. */
export type Script = Generator<number, void, void>;

/** A simulated clock, and the scripts that wait on it. */
export class Schedule {
  private readonly waiting = new Map<Script, Time>();

  constructor(public now: Time) {}

  play(script: Script): void {
    this.waiting.set(script, this.now);
  }

  /** Calls `act` for ever, first after `delay`. */
  every(interval: number, act: () => void, delay = interval): void {
    this.play(repeat(interval, act, delay));
  }

  nextDue(): Time {
    return Math.min(...this.waiting.values());
  }

  /** Runs each step that is due by `time`, with the clock at that step's own time. */
  advanceTo(time: Time): void {
    for (let due = this.nextDue(); due <= time; due = this.nextDue()) {
      this.now = due;
      for (const [script, at] of [...this.waiting]) {
        if (at === due) this.resume(script);
      }
    }
    this.now = Math.max(this.now, time);
  }

  /** Lets `act` make things that are older than the history. */
  backdate<Made>(age: number, act: () => Made): Made {
    const present = this.now;
    this.now -= age;
    const made = act();
    this.now = present;
    return made;
  }

  private resume(script: Script): void {
    const step = script.next();
    if (step.done) this.waiting.delete(script);
    else this.waiting.set(script, this.now + Math.max(0, step.value));
  }
}

function* repeat(interval: number, act: () => void, delay: number): Script {
  yield delay;
  for (;;) {
    act();
    yield interval;
  }
}
