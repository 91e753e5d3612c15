import { DAY, HOUR, MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** A date and time in the forms that loggers write, for use inside other patterns. */
export const TIMESTAMP =
  '\\d{4}[-/]\\d\\d[-/]\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z| ?[+-]\\d\\d:?\\d\\d)?(?: UTC)?';

const DATE = /\d{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])/.source;
const CLOCK = /(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d/.source;
/** Captures the fraction of a second, and the zone's offset. */
const VALID_TIMESTAMP = new RegExp(
  `^${DATE}[T ]${CLOCK}(?:[.,](\\d+))?(?: ?([+-]\\d\\d:?\\d\\d))?`,
);
const EPOCH = /^\d[\d.]*(?:e\+?\d+)?$/;
const ZERO = '0'.charCodeAt(0);
const EARLIEST_EPOCH_SECONDS = 1e9;
const LATEST_EPOCH_SECONDS = 1e10;

/** Seconds, milliseconds, microseconds or nanoseconds: only one of them gives a time in this age. */
function fromEpoch(epoch: number): Time | undefined {
  let seconds = epoch;
  for (let step = 0; step < 3 && seconds >= LATEST_EPOCH_SECONDS; step++) seconds /= 1000;
  const plausible = seconds >= EARLIEST_EPOCH_SECONDS && seconds < LATEST_EPOCH_SECONDS;
  return plausible ? Math.round(seconds * SECOND) : undefined;
}

/** Reads two digits. */
function numberAt(text: string, start: number): number {
  return (text.charCodeAt(start) - ZERO) * 10 + text.charCodeAt(start + 1) - ZERO;
}

/** Reads a fraction of a second that runs to the end of the text, and may be short or absent. */
function millisecondsAt(text: string, start: number): number {
  let number = 0;
  for (let index = start; index < start + 3; index++) {
    number = number * 10 + (index < text.length ? text.charCodeAt(index) - ZERO : 0);
  }
  return number;
}

/** Reads `hh:mm`. */
function clockAt(text: string, start: number): number {
  return numberAt(text, start) * HOUR + numberAt(text, start + 3) * MINUTE;
}

/** Reads `+hh:mm` and `-hhmm`. */
function offsetOf(zone: string): number {
  const offset = numberAt(zone, 1) * HOUR + numberAt(zone, zone.length - 2) * MINUTE;
  return zone.startsWith('-') ? -offset : offset;
}

/** Several times as fast as Date.parse. With no zone it is UTC, as in nearly every container. */
function fromTimestamp(text: string): Time | undefined {
  const match = VALID_TIMESTAMP.exec(text);
  if (!match) return undefined;
  const year = numberAt(text, 0) * 100 + numberAt(text, 2);
  const day = Date.UTC(year, numberAt(text, 5) - 1, numberAt(text, 8));
  const milliseconds = numberAt(text, 17) * SECOND + millisecondsAt(match[1] ?? '', 0);
  const time = day + clockAt(text, 11) + milliseconds - (match[2] ? offsetOf(match[2]) : 0);
  return time > 0 ? time : undefined;
}

export function timeOf(value: unknown): Time | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string') return undefined;
  return fromTimestamp(value) ?? (EPOCH.test(value) ? fromEpoch(Number(value)) : undefined);
}

/** klog writes `MMDD hh:mm:ss.uuuuuu`. The year is the latest that is not in the future. */
export function timeWithoutYear(text: string, now: Time): Time {
  const month = numberAt(text, 0) - 1;
  const day = numberAt(text, 2);
  const clock = clockAt(text, 5) + numberAt(text, 11) * SECOND + millisecondsAt(text, 14);
  // A day's allowance covers time zones and skewed clocks.
  const latest = now + DAY;
  const year = new Date(latest).getUTCFullYear();
  const time = Date.UTC(year, month, day) + clock;
  return time <= latest ? time : Date.UTC(year - 1, month, day) + clock;
}
