import { lifeStart, statusWrittenAt } from '@/lib/evidence/facts';
import { firstTime, lastTime, newestFirst, timesOf } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { ONE_PASS, successesOf } from './activity';
import type { RuleContext } from './context';

/** controller-runtime's longest wait before it tries again. */
const FULL_BACK_OFF = 1000 * SECOND;

/** With no repeat for this long, an error is history. */
export const ERROR_LIFETIME = 2 * FULL_BACK_OFF;

/** Errors that no success or healthy transition has followed. */
export interface ErrorRun {
  /** The last success or healthy transition before it, or zero. */
  recovered: Time;
  first: Time;
  last: Time;
  /** Newest first. */
  messages: MessageSeries[];
  /** The controller's last word is that it will not try again. */
  isFinal: boolean;
  /** When a later pass with no error would end the run, if no error comes first. */
  lapsesAt?: Time;
}

export function isPersistent(series: MessageSeries): boolean {
  return series.count >= 5 && lastTime(series) - firstTime(series) >= 10 * MINUTE;
}

/** Conflicts and waits are normally retried. Once one has repeated this long, treat it as an error. */
export function neverClears(series: MessageSeries): boolean {
  return series.wording.mayNeverClear === true && isPersistent(series);
}

/** The times of successes, less those that were only a step in a pass that then failed. */
function successTimes(context: RuleContext): Time[] {
  const errors = timesOf(context.messages.filter((series) => series.meaning === 'error'));
  const failsNext = (at: Time): boolean =>
    errors.some((error) => error > at && error <= at + ONE_PASS);
  return timesOf(successesOf(context)).filter((at) => !failsNext(at));
}

function recoveredAt(context: RuleContext, lastError: Time): Time {
  const { facts, past } = context;
  const success = successTimes(context).at(-1);
  if (facts.status.state !== 'ready') return success ?? 0;
  // Where only the time of the status write is known, that may be from a failing pass.
  const isTransition = !past.sinceIsBound || (past.stateSince ?? 0) > lastError + ONE_PASS;
  return (
    latest([success, facts.status.claim.since, isTransition ? past.stateSince : undefined]) ?? 0
  );
}

/**
 * A back-off at most doubles. So if the controller was at work after the last error, and no error
 * has come for twice the last gap, that work went well.
 */
function lapseOf({ messages, facts }: RuleContext, previous: Time, last: Time): Time | undefined {
  const workedSince = messages.some(
    (series) => series.meaning === 'work' && lastTime(series) > last + 2 * ONE_PASS,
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
function passedBetween({ messages }: RuleContext, from: Time, to: Time): boolean {
  const isBetween = (time: Time): boolean => time > from + MINUTE && time < to - MINUTE;
  return messages.some(
    ({ meaning, sender, times }) =>
      meaning === 'work' && !sender?.isOwned && times.filter(isBetween).length > 1,
  );
}

/** The latest unbroken run among `errors`, after the resource's last recovery. */
export function currentRun(context: RuleContext, errors: MessageSeries[]): ErrorRun | undefined {
  const all = timesOf(errors);
  const last = all.at(-1);
  if (last === undefined || last < lifeStart(context.facts)) return undefined;
  const recovered = recoveredAt(context, last);
  const times = all.filter((time) => time > recovered);
  if (times.length === 0) return undefined;

  // An Event keeps only its two ends, and a long log series only an outline: their gaps are not real.
  const isComplete = errors.every((series) => series.count === series.times.length);
  const blips = blipsAmong(times);
  const isBreak = (time: Time, index: number): boolean => {
    const before = times[index - 1] ?? time;
    if (time - before > ERROR_LIFETIME) return true;
    return blips.includes(time) && passedBetween(context, before, time);
  };
  const start = isComplete ? Math.max(times.findLastIndex(isBreak), 0) : 0;
  const first = times[start] ?? last;
  const previous = times.findLast((time) => time < last - ONE_PASS) ?? first;
  return {
    recovered,
    first,
    last,
    messages: newestFirst(errors.filter((series) => lastTime(series) >= first)),
    isFinal: errors.some((series) => series.isFinal && lastTime(series) >= last - ONE_PASS),
    lapsesAt: lapseOf(context, previous, last),
  };
}
