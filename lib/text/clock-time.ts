import type { Time } from '@/lib/model/time';
import type { Zone } from '@/lib/dashboard/preferences';

/** `2025-03-04T10:12:00`, as a clock in that zone shows it. */
export function wallClock(time: Time, zone: Zone): string {
  const offset = zone === 'utc' ? 0 : new Date(time).getTimezoneOffset() * 60_000;
  return new Date(time - offset).toISOString().slice(0, 19);
}

/** The reverse of `wallClock`. The seconds may be left out. */
export function parseWallClock(text: string, zone: Zone): Time | undefined {
  const time = Date.parse(zone === 'utc' ? `${text}Z` : text);
  return Number.isNaN(time) ? undefined : time;
}

/** `10:12:00` */
export function formatClock(time: Time, zone: Zone): string {
  return wallClock(time, zone).slice(11);
}

/** `2025-03-04 10:12:00`, followed by `UTC` where it is that. */
export function formatDateTime(time: Time, zone: Zone): string {
  const text = wallClock(time, zone).replace('T', ' ');
  return zone === 'utc' ? `${text} UTC` : text;
}

const DAY_FORMATS: Record<Zone, Intl.DateTimeFormat> = {
  local: new Intl.DateTimeFormat('en-GB', { dateStyle: 'full' }),
  utc: new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeZone: 'UTC' }),
};

/** `Tuesday, 4 March 2025` */
export function formatDay(time: Time, zone: Zone): string {
  return DAY_FORMATS[zone].format(time);
}
