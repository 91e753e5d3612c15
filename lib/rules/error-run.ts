import { lifeStart, specWrittenAt, statusWrittenAt } from '@/lib/evidence/facts';
import { firstTime, lastTime, newestFirst, timesOf } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { ONE_PASS, senderHasGone, successesOf } from './activity';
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
  /** A back-off at most doubles, so a controller that still fails will have said so again by then. */
  retryDueAt: Time;
  /** The same time, set only where there is a sign that the controller got further. It ends the run. */
  lapsesAt?: Time;
}

export function isPersistent(series: MessageSeries): boolean {
  return series.count >= 5 && lastTime(series) - firstTime(series) >= 10 * MINUTE;
}

/** Conflicts and waits are normally retried. Once one has repeated this long, treat it as an error. */
export function neverClears(series: MessageSeries): boolean {
  return series.wording.mayNeverClear === true && isPersistent(series);
}

/**
 * The times of successes, less those that were only a step in a pass that then failed. A pass may log an
 * error and still end with "Successfully reconciled". That counts as a success, unless Warning events
 * keep coming.
 */
function successTimes(context: RuleContext): Time[] {
  const failures = context.messages.filter(({ meaning }) => meaning === 'error');
  const errors = timesOf(failures);
  const failsWithin = (from: Time, to: Time): boolean =>
    errors.some((error) => error > from && error <= to);
  const isWarnedOf = failures.some((one) => one.source === 'event' && isPersistent(one));
  const passedOver = (at: Time): boolean => isWarnedOf && failsWithin(at - ONE_PASS, at);
  return successesOf(context)
    .flatMap(({ times, wording }) =>
      times.filter((at) => !(wording.onlyEndsAPass && passedOver(at))),
    )
    .filter((at) => !failsWithin(at, at + ONE_PASS))
    .sort((a, b) => a - b);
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

/** A new pod goes over every resource again, whatever the old one failed at or gave up on. */
export function wasRestarted(context: RuleContext, errors: MessageSeries[]): boolean {
  return errors.every((series) => senderHasGone(context, series));
}

/** Whether its controller did something for it after that time. */
function hasWorkedAfter({ messages, facts, neighbourhood, self }: RuleContext, at: Time): boolean {
  return (
    messages.some((series) => series.meaning === 'work' && lastTime(series) > at) ||
    (latest([facts.marks.newestTime, statusWrittenAt(facts)]) ?? 0) > at ||
    neighbourhood.childrenOf(self).some(({ createdAt = 0 }) => createdAt > at)
  );
}

/** The last edit, or creation of something that it names. Either is how people mend an error. */
function lastRepair({ facts, past, references }: RuleContext): Time | undefined {
  const created = references.map((one) => ('found' in one ? one.found.createdAt : undefined));
  return latest([past.editedAt ?? specWrittenAt(facts), ...created]);
}

/** Whether the lack of a further error would show that a later pass went well. */
function mayHaveRecovered(context: RuleContext, errors: MessageSeries[], last: Time): boolean {
  if (hasWorkedAfter(context, last + 2 * ONE_PASS)) return true;
  const { covered, controller } = context;
  if (!covered.logs || typeof controller?.health === 'object') return false;
  // A controller that gave up does not notice a repair by itself.
  const wasRepaired = (lastRepair(context) ?? 0) > last && !errors.some(({ isFinal }) => isFinal);
  return wasRepaired || (controller?.health === 'running' && wasRestarted(context, errors));
}

/** Errors that come back more often than this are taken as one lasting fault. */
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
  const retryDueAt = last + 2 * (last - previous) + 2 * MINUTE;
  const messages = newestFirst(errors.filter((series) => lastTime(series) >= first));
  return {
    recovered,
    first,
    last,
    messages,
    isFinal: errors.some((series) => series.isFinal && lastTime(series) >= last - ONE_PASS),
    retryDueAt,
    lapsesAt: mayHaveRecovered(context, messages, last) ? retryDueAt : undefined,
  };
}
