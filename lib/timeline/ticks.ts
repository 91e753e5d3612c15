import { scaleTime, scaleUtc } from 'd3-scale';
import { formatClock } from '@/lib/text/clock-time';
import type { Time } from '@/lib/model/time';
import type { Zone } from '@/lib/dashboard/preferences';
import { dayOf } from './clock';
import { fractionAt } from './range';
import type { TimeRange } from './range';

export interface Tick {
  time: Time;
  left: number;
  label: string;
}

const PIXELS_PER_TICK = 110;
const LABEL_PIXELS = 60;
const DAY_AND_MONTH = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  timeZone: 'UTC',
});

function labelOf(time: Time, zone: Zone, withSeconds: boolean): string {
  const clock = formatClock(time, zone);
  if (clock !== '00:00:00') return withSeconds ? clock : clock.slice(0, 5);
  const day = dayOf(time, zone);
  return day.endsWith('-01-01') ? day.slice(0, 4) : DAY_AND_MONTH.format(Date.parse(day));
}

/** Round times in the zone, far enough apart for their labels. Midnight is named by its day. */
export function layOutTicks(range: TimeRange, pixels: number, zone: Zone): Tick[] {
  const scale = zone === 'utc' ? scaleUtc() : scaleTime();
  const dates = scale.domain([range.from, range.to]).ticks(Math.max(3, pixels / PIXELS_PER_TICK));
  const times = dates.map(Number).filter((time) => time % 1000 === 0);
  const withSeconds = times.some((time) => !formatClock(time, zone).endsWith(':00'));

  const ticks: Tick[] = [];
  for (const time of times) {
    const left = fractionAt(range, time);
    const last = ticks.at(-1);
    if (last && (left - last.left) * pixels < LABEL_PIXELS) continue;
    ticks.push({ time, left, label: labelOf(time, zone, withSeconds) });
  }
  return ticks;
}
