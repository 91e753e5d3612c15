import { DAY, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** A date and time in the forms that loggers write, for use inside other patterns. */
export const TIMESTAMP =
  '\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z| ?[+-]\\d\\d:?\\d\\d)?(?: UTC)?';

const STARTS_WITH_TIMESTAMP = new RegExp(`^${TIMESTAMP}`);
const EPOCH = /^\d[\d.]*(?:e\+?\d+)?$/;
const ZONE = /(?:Z|[+-]\d\d:?\d\d)$/;
const EARLIEST_EPOCH_SECONDS = 1e9;
const LATEST_EPOCH_SECONDS = 1e10;

/** Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a time in this age. */
function fromEpoch(epoch: number): Time | undefined {
  let seconds = epoch;
  for (let step = 0; step < 3 && seconds >= LATEST_EPOCH_SECONDS; step++) seconds /= 1000;
  const plausible = seconds >= EARLIEST_EPOCH_SECONDS && seconds < LATEST_EPOCH_SECONDS;
  return plausible ? Math.round(seconds * SECOND) : undefined;
}

/** A time with no zone is UTC, as it is in nearly every container. */
function toRfc3339(text: string): string | undefined {
  if (text[10] === 'T' && text.endsWith('Z')) return text;
  const written = STARTS_WITH_TIMESTAMP.exec(text)?.[0];
  if (!written) return undefined;
  const clock = written
    .slice(11)
    .replace(',', '.')
    .replace(/ UTC| /g, '');
  return `${written.slice(0, 10).replaceAll('/', '-')}T${clock}${ZONE.test(clock) ? '' : 'Z'}`;
}

export function timeOf(value: unknown): Time | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string') return undefined;
  if (EPOCH.test(value)) return fromEpoch(Number(value));
  const time = Date.parse(toRfc3339(value) ?? '');
  return time > 0 ? time : undefined;
}

/** klog writes `MMDD hh:mm:ss.uuuuuu`. The year is the latest that is not in the future. */
export function timeWithoutYear(text: string, now: Time): Time {
  const part = (start: number): number => Number(text.slice(start, start + 2));
  const milliseconds = Math.floor(Number(text.slice(11)) * SECOND);
  const inYear = (year: number): Time =>
    Date.UTC(year, part(0) - 1, part(2), part(5), part(8)) + milliseconds;
  // A day's allowance covers time zones and skewed clocks.
  const latest = now + DAY;
  const year = new Date(latest).getUTCFullYear();
  const time = inYear(year);
  return time <= latest ? time : inYear(year - 1);
}
