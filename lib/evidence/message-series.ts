import type { LogMeaning } from '@/lib/logs/record';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Basis, Evidence, Right } from '@/lib/model/verdict';
import type { Wording } from './message-wording';

/** One message about a resource, from a log or an Event, with the times at which it was repeated. */
export interface MessageSeries {
  source: 'log' | 'event';
  meaning: LogMeaning;
  /** What the reading of its meaning rests on. */
  basis: Basis;
  /** The controller said that it will not try again. */
  isFinal: boolean;
  wording: Wording;
  fingerprint: string;
  /** The latest text, redacted. It is for people: rules go by `meaning` and `wording`. */
  text: string;
  origin: string;
  /** Ascending. A long series keeps its latest times, and only an outline of the earlier ones. */
  times: Time[];
  count: number;
  /** It also stands for other messages, which there was no room for, so `count` is not its text's. */
  isMerged?: boolean;
  /** The pod that sent it. `isOwned` marks a pod that the resource owns, rather than a controller. */
  sender?: { workload: string; pod: string; isOwned: boolean };
  /** Set on an Event with a `series`, which client-go rewrites only every 30 minutes. */
  isRewrittenRarely?: boolean;
  /** The latest stretch in which it was repeated with no pause. */
  spell?: { from: Time; count: number };
  /** When a figure of progress in it last changed. */
  advancedAt?: Time;
  needs?: Right;
}

const EXACT_TIMES = 24;
const OUTLINE_TIMES = 16;
const LONGEST_PAUSE = 8 * SECOND;

export const firstTime = (series: MessageSeries): Time => series.times[0] ?? 0;
export const lastTime = (series: MessageSeries): Time => series.times.at(-1) ?? 0;

/** Logs are read one after another, so a time can be older than those before it. */
export function addTime(series: MessageSeries, at: Time): void {
  const { times } = series;
  const { spell = { from: lastTime(series), count: 1 } } = series;
  const isUnbroken = Math.abs(at - lastTime(series)) <= LONGEST_PAUSE;
  series.spell = isUnbroken ? { from: spell.from, count: spell.count + 1 } : undefined;
  series.count++;
  times.splice(times.findLastIndex((time) => time <= at) + 1, 0, at);
  if (times.length <= EXACT_TIMES + OUTLINE_TIMES) return;
  // Dropping the time that is closest to its neighbours keeps the outline of the series.
  const room = (index: number): number => (times[index + 1] ?? 0) - (times[index - 1] ?? 0);
  let closest = 1;
  for (let index = 2; index <= OUTLINE_TIMES; index++) {
    if (room(index) < room(closest)) closest = index;
  }
  times.splice(closest, 1);
}

/** Every kept time of these series, ascending. */
export function timesOf(all: readonly MessageSeries[]): Time[] {
  return all.flatMap((series) => series.times).sort((a, b) => a - b);
}

export function newestFirst(all: readonly MessageSeries[]): MessageSeries[] {
  return all.toSorted((a, b) => lastTime(b) - lastTime(a));
}

/** How often it was said at `from` or later. Undefined where only an outline of that is left. */
function countFrom({ times, count, source }: MessageSeries, from: Time): number | undefined {
  const kept = times.filter((time) => time >= from).length;
  if (kept === times.length) return count;
  return count === times.length || (source === 'log' && kept < EXACT_TIMES) ? kept : undefined;
}

/** Quotes the series as of `at`, and counts only the repeats from `from` on. */
export function toEvidence(
  series: MessageSeries,
  at: Time = lastTime(series),
  from: Time = 0,
): Evidence {
  const { source, text, origin, needs } = series;
  const count = series.isMerged ? undefined : countFrom(series, from);
  return { source, at, text, origin, count, needs };
}
