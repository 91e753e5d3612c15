import { HOUR, MINUTE, parseTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

const ZONE_STEP = 15 * MINUTE;
const WIDEST_ZONE = 14 * HOUR;

/** Go's own way to print a time, which must-gather writes, and crust-gather's in quotes. */
const STAMP = /^"?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)?(?: ([+-]\d\d)(\d\d))?/;

/** Reads a line of the file in which a tool notes when it ran. */
export function parseStamp(line: string): Time | undefined {
  const [, date, clock, hours = '+00', minutes = '00'] = STAMP.exec(line) ?? [];
  return parseTime(`${date}T${clock}${hours}:${minutes}`);
}

/** The offset of the zone that best explains a difference between a local time and UTC. */
export const nearestZone = (difference: number): number =>
  Math.round(difference / ZONE_STEP) * ZONE_STEP;

/**
 * Places a time that has no zone. A cluster is seldom silent for long, so the zone is taken to be
 * the one that puts it closest after the newest evidence. Too early is safer than too late, which
 * would make every lease look expired.
 */
export function placeLocalTime(local: Time, newest: Time | undefined): Time {
  if (newest === undefined) return local;
  const offset = nearestZone(local - newest);
  return Math.max(newest, local - Math.min(offset, WIDEST_ZONE));
}
