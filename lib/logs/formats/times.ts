import { DAY, parseTime, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** A date and time in the forms that loggers write, for use inside other patterns. */
export const TIMESTAMP =
  '\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z| ?[+-]\\d\\d:?\\d\\d)?(?: UTC)?';

const TIMESTAMP_PARTS =
  /^(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))?(?: ?([+-]\d\d):?(\d\d))?/;
const RFC_3339 = /^[\d-]{10}T[\d:.]+Z$/;
const EPOCH = /^\d[\d.]*(?:e\+?\d+)?$/;
const EARLIEST_EPOCH_SECONDS = 1e9;
const LATEST_EPOCH_SECONDS = 1e10;

/** Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a time in this age. */
function fromEpoch(epoch: number): Time | undefined {
  let seconds = epoch;
  for (let step = 0; step < 3 && seconds >= LATEST_EPOCH_SECONDS; step++) seconds /= 1000;
  const plausible = seconds >= EARLIEST_EPOCH_SECONDS && seconds < LATEST_EPOCH_SECONDS;
  return plausible ? Math.round(seconds * SECOND) : undefined;
}

/** With no zone it is UTC, as in nearly every container. */
function fromTimestamp(text: string): Time | undefined {
  if (RFC_3339.test(text)) return parseTime(text);
  const match = TIMESTAMP_PARTS.exec(text);
  if (!match) return undefined;
  const [, year, month, day, clock, fraction = '0', hours = '+00', minutes = '00'] = match;
  const time = Date.parse(`${year}-${month}-${day}T${clock}.${fraction}${hours}:${minutes}`);
  return time > 0 ? time : undefined;
}

export function timeOf(value: unknown): Time | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string') return undefined;
  return fromTimestamp(value) ?? (EPOCH.test(value) ? fromEpoch(Number(value)) : undefined);
}

/** klog writes `MMDD hh:mm:ss.uuuuuu`. The year is the latest that is not in the future. */
export function timeWithoutYear(text: string, now: Time): Time | undefined {
  const inYear = (year: number): Time | undefined =>
    fromTimestamp(`${year}-${text.slice(0, 2)}-${text.slice(2)}`);
  // A day's allowance covers time zones and skewed clocks.
  const latest = now + DAY;
  const year = new Date(latest).getUTCFullYear();
  const time = inYear(year);
  return time !== undefined && time <= latest ? time : inYear(year - 1);
}
