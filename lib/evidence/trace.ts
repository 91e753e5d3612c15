import type { LogMeaning } from '@/lib/logs/record';
import type { Time } from '@/lib/model/time';
import type { Evidence, Right } from '@/lib/model/verdict';

/** One thing that a log or an Event has said about a resource, and when it was repeated. */
export interface Trace {
  source: 'log' | 'event';
  meaning: LogMeaning;
  fingerprint: string;
  /** The latest wording, redacted. */
  text: string;
  origin: string;
  /** Ascending. Of a long run, only the first and the latest few. */
  times: Time[];
  count: number;
  /** Who logged it. `owned` is a pod of the resource's own, as opposed to a controller. */
  speaker?: { workload: string; pod: string; owned: boolean };
  /** When a figure of progress in it last changed. */
  advancedAt?: Time;
  needs?: Right;
}

const KEPT_TIMES = 24;

export const firstTime = (trace: Trace): Time => trace.times[0] ?? 0;
export const lastTime = (trace: Trace): Time => trace.times.at(-1) ?? 0;

/** Logs are read one after another, so a time can be older than those before it. */
export function addTime(trace: Trace, at: Time): void {
  const { times } = trace;
  trace.count++;
  times.splice(times.findLastIndex((time) => time <= at) + 1, 0, at);
  if (times.length <= KEPT_TIMES) return;
  // Dropping the time closest to its neighbours keeps the outline of the run, and its two ends.
  let closest = 1;
  const room = (index: number): number => (times[index + 1] ?? 0) - (times[index - 1] ?? 0);
  for (let index = 2; index < times.length - 2; index++) {
    if (room(index) < room(closest)) closest = index;
  }
  times.splice(closest, 1);
}

/** Every kept time of these traces, ascending. */
export function timesOf(traces: readonly Trace[]): Time[] {
  return traces.flatMap((trace) => trace.times).sort((a, b) => a - b);
}

export function newestFirst(traces: readonly Trace[]): Trace[] {
  return traces.toSorted((a, b) => lastTime(b) - lastTime(a));
}

export function toEvidence(trace: Trace, at: Time = lastTime(trace)): Evidence {
  const { source, text, origin, count, needs } = trace;
  return { source, at, text, origin, count, needs };
}
