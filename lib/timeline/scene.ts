import type { Time } from '@/lib/model/time';
import type { Zone } from '@/lib/dashboard/preferences';
import { layOutBars, layOutMarks } from './bars';
import type { Bar } from './bars';
import type { Chart, Lane } from './chart';
import { extentOf, fractionAt, union } from './range';
import type { Extent, TimeRange } from './range';
import { layOutTicks } from './ticks';
import type { Tick } from './ticks';

export interface Row {
  lane: Lane;
  bars: Bar[];
  /** The words of a lone bar that is too short for them, in the empty stretch before it. */
  caption?: Bar;
}

/** Everything to draw. The page, the picture and the HTML file all draw from this. */
export interface Scene {
  ticks: Tick[];
  rows: Row[];
  disagreements: Extent[];
  unobserved: Extent[];
  /** Where the present is, as a fraction. It can be off the axis. */
  present: number;
}

export interface Viewport {
  range: TimeRange;
  /** The width of the axis, which decides what is merged. */
  pixels: number;
  zone: Zone;
  now: Time;
}

function layOutBands(stretches: TimeRange[], { range, now }: Viewport): Extent[] {
  return union(stretches)
    .map(({ from, to }) => extentOf(range, { from, to: Math.min(to, now) }))
    .filter(({ width }) => width > 0);
}

/** In pixels. */
const ROOM_FOR_WORDS = 80;

/** What began a moment ago, or was found in a capture, has a bar of next to no length. */
function withCaption(bars: Bar[], pixels: number): Omit<Row, 'lane'> {
  const [only] = bars;
  const room = ROOM_FOR_WORDS / pixels;
  if (!only || bars.length > 1 || only.width >= room || only.left < room) return { bars };
  return { bars: [{ ...only, text: '' }], caption: { ...only, left: 0, width: only.left } };
}

function layOutRow(lane: Lane, { range, pixels, now }: Viewport): Row {
  if (lane.shape === 'occurrences') {
    return { lane, bars: layOutMarks(lane.occurrences, range, pixels) };
  }
  return { lane, ...withCaption(layOutBars(lane.stretches, range, pixels, now), pixels) };
}

export function layOutScene(chart: Chart, viewport: Viewport): Scene {
  const { range, pixels, zone, now } = viewport;
  return {
    ticks: layOutTicks(range, pixels, zone),
    rows: chart.lanes.map((lane) => layOutRow(lane, viewport)),
    disagreements: layOutBands(chart.disagreements, viewport),
    unobserved: layOutBands(chart.unobserved, viewport),
    present: fractionAt(range, now),
  };
}

export const percent = (fraction: number): string => `${(fraction * 100).toFixed(3)}%`;

export function placeOf({ left, width }: Extent): { left: string; width: string } {
  return { left: percent(left), width: percent(width) };
}
