/** Milliseconds since 1970 on the cluster's clock. Times become text only at the API and the CLI. */
export type Time = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Go's zero time and 1970 both mean "never set". */
const EARLIEST_REAL_TIME = Date.UTC(1971, 0);
const STARTS_WITH_DATE = /^\d{4}-\d\d-\d\d/;

export function parseTime(value: unknown): Time | undefined {
  if (typeof value !== 'string' || !STARTS_WITH_DATE.test(value)) return undefined;
  const time = Date.parse(value);
  return time >= EARLIEST_REAL_TIME ? time : undefined;
}

/** RFC 3339 in UTC, with a fraction only where there is one. */
export function formatTime(time: Time): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}

const UNIT_LENGTHS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

/** Reads a duration as Go writes it (`90s`, `1h30m`), with days added. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (text === '' || text.replace(DURATION_PART, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(DURATION_PART)) {
    total += Number(amount) * (UNIT_LENGTHS[unit] ?? 0);
  }
  return total;
}

/** A duration for people, in its one or two largest units: `45s`, `12m`, `3h 5m`, `2d`. */
export function formatDuration(length: number): string {
  const withRest = (unit: number, name: string, restUnit: number, restName: string): string => {
    const whole = `${Math.floor(length / unit)}${name}`;
    const rest = Math.floor((length % unit) / restUnit);
    return rest > 0 ? `${whole} ${rest}${restName}` : whole;
  };
  if (length >= DAY) return withRest(DAY, 'd', HOUR, 'h');
  if (length >= HOUR) return withRest(HOUR, 'h', MINUTE, 'm');
  if (length >= MINUTE) return `${Math.floor(length / MINUTE)}m`;
  return `${Math.max(0, Math.floor(length / SECOND))}s`;
}
