import { formatClock, formatDateTime, wallClock } from '@/lib/text/clock-time';
import type { Time } from '@/lib/model/time';
import type { Zone } from '@/lib/dashboard/preferences';
import type { TimeRange } from './range';

export const dayOf = (time: Time, zone: Zone): string => wallClock(time, zone).slice(0, 10);

/** The time of day, with the date only where that is not the date of `now`. */
export function shortMoment(time: Time, zone: Zone, now: Time): string {
  const clock = formatClock(time, zone);
  return dayOf(time, zone) === dayOf(now, zone) ? clock : `${dayOf(time, zone)} ${clock}`;
}

export function rangeText({ from, to }: TimeRange, zone: Zone): string {
  const text = `${dayOf(from, zone)} ${formatClock(from, zone)} – ${shortMoment(to, zone, from)}`;
  return zone === 'utc' ? `${text} UTC` : text;
}

/** For what is shared, whose readers are in many zones. */
export function inUtc(time: Time | string): string {
  return formatDateTime(new Date(time).getTime(), 'utc');
}
