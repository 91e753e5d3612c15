import { HOUR, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Schedule, Script } from './schedule';

/** How much has already happened when the demo opens. */
export const HISTORY_LENGTH = 6 * HOUR;

const FIRST_RETRY = 20 * SECOND;
const LONGEST_RETRY = 1000 * SECOND;

export interface Timetable {
  /** How long before the demo opens it first happens. */
  ago: number;
  lasts: number;
  /** From its repair until it happens again. */
  rests: number;
}

/** Plays an incident again and again. Call it while the history is still at its start. */
export function recur(
  schedule: Schedule,
  { ago, lasts, rests }: Timetable,
  incident: (repairAt: Time) => Script,
): void {
  function* forEver(first: Time): Script {
    for (let start = first; ; start += lasts + rests) {
      yield start - schedule.now;
      yield* incident(start + lasts);
    }
  }
  schedule.play(forEver(schedule.now + HISTORY_LENGTH - ago));
}

/** Fails over and over with controller-runtime's back-off, and returns at `end`. */
export function* failUntil(schedule: Schedule, end: Time, fail: () => void): Script {
  for (let wait = FIRST_RETRY; schedule.now < end; wait = Math.min(2 * wait, LONGEST_RETRY)) {
    fail();
    yield Math.min(wait, end - schedule.now);
  }
}
