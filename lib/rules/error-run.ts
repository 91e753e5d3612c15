import { lifeStart, statusWrittenAt } from '@/lib/evidence/facts';
import { firstTime, lastTime, newestFirst, timesOf } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Dossier } from './dossier';
import { successesOf } from './success';

/** controller-runtime's longest wait before it tries again. */
const FULL_BACK_OFF = 1000 * SECOND;

/** With no repeat for this long, an error is history. */
export const ERROR_LIFETIME = 2 * FULL_BACK_OFF;

/** Lines this close together belong to one pass of a controller. */
export const ONE_PASS = 5 * SECOND;

/** Errors that nothing has put behind us. */
export interface ErrorRun {
  /** The last success or healthy transition before it, or zero. */
  recovered: Time;
  first: Time;
  last: Time;
  /** Newest first. */
  traces: Trace[];
  /** When a later pass with no error would end the run, if no error comes first. */
  lapsesAt?: Time;
}

export function isPersistent(trace: Trace): boolean {
  return trace.count >= 5 && lastTime(trace) - firstTime(trace) >= 10 * MINUTE;
}

const NEVER_CLEARS =
  /(error|fail|cannot|unable).*(already exists|not ready|(is|are) still \w+ing|(?<!is|are) in progress$)|waiting for .*" not found$/i;

/** A race or a wait that goes on for ever is neither. */
export function neverClears(trace: Trace): boolean {
  return trace.meaning === 'retry' && NEVER_CLEARS.test(trace.text) && isPersistent(trace);
}

/** The times of successes, less those that were only a step in a pass that then failed. */
function successTimes(dossier: Dossier): Time[] {
  const errors = timesOf(dossier.traces.filter((trace) => trace.meaning === 'error'));
  const failsNext = (at: Time): boolean =>
    errors.some((error) => error > at && error <= at + ONE_PASS);
  return timesOf(successesOf(dossier)).filter((at) => !failsNext(at));
}

function recoveredAt(dossier: Dossier, lastError: Time): Time {
  const { facts, past } = dossier;
  const success = successTimes(dossier).at(-1);
  if (facts.status.state !== 'ready') return success ?? 0;
  // A mere bound may be the status write of a failing pass, so it counts only after them all.
  const isTransition = !past.sinceIsBound || (past.stateSince ?? 0) > lastError + ONE_PASS;
  return (
    latest([success, facts.status.claim.since, isTransition ? past.stateSince : undefined]) ?? 0
  );
}

/** Back-off at most doubles, so a later pass, and then a longer silence, mean that it went well. */
function lapseOf({ traces, facts }: Dossier, previous: Time, last: Time): Time | undefined {
  const workedSince = traces.some(
    (trace) => trace.meaning === 'work' && lastTime(trace) > last + 2 * ONE_PASS,
  );
  const wroteSince =
    (latest([facts.marks.newestTime, statusWrittenAt(facts)]) ?? 0) > last + 2 * ONE_PASS;
  return workedSince || wroteSince ? last + 2 * (last - previous) + 2 * MINUTE : undefined;
}

/** Errors that come back more often than this are no accidents. */
const MOST_BLIPS = 3;

/** The times at which errors came back after a pause, if they did so seldom and at no set pace. */
function blipsAmong(times: Time[]): Time[] {
  const starts = times.filter((time, index) => time - (times[index - 1] ?? 0) > MINUTE);
  const [first = 0, second = 0, third] = starts;
  const pace = second - first;
  const isPeriodic = third !== undefined && Math.abs(third - second - pace) < pace / 10;
  return starts.length > MOST_BLIPS || isPeriodic ? [] : starts;
}

/** Whether the controller went over the resource more than once between two errors. */
function passedBetween({ traces }: Dossier, from: Time, to: Time): boolean {
  const isBetween = (time: Time): boolean => time > from + MINUTE && time < to - MINUTE;
  return traces.some(
    ({ meaning, speaker, times }) =>
      meaning === 'work' && !speaker?.owned && times.filter(isBetween).length > 1,
  );
}

/** The latest unbroken run among `errors`, after the resource's last recovery. */
export function currentRun(dossier: Dossier, errors: Trace[]): ErrorRun | undefined {
  const all = timesOf(errors);
  const last = all.at(-1);
  if (last === undefined || last < lifeStart(dossier.facts)) return undefined;
  const recovered = recoveredAt(dossier, last);
  const times = all.filter((time) => time > recovered);
  if (times.length === 0) return undefined;

  // An Event keeps only its two ends, and a long log trace only an outline: their gaps are not real.
  const isComplete = errors.every((trace) => trace.count === trace.times.length);
  const blips = blipsAmong(times);
  const isBreak = (time: Time, index: number): boolean => {
    const before = times[index - 1] ?? time;
    if (time - before > ERROR_LIFETIME) return true;
    return blips.includes(time) && passedBetween(dossier, before, time);
  };
  const start = isComplete ? Math.max(times.findLastIndex(isBreak), 0) : 0;
  const first = times[start] ?? last;
  const previous = times.findLast((time) => time < last - ONE_PASS) ?? first;
  return {
    recovered,
    first,
    last,
    traces: newestFirst(errors.filter((trace) => lastTime(trace) >= first)),
    lapsesAt: lapseOf(dossier, previous, last),
  };
}
