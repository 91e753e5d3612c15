import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

export interface TimeRange {
  from: Time;
  to: Time;
}

/** A place on the axis, as fractions of its width, so that any renderer can draw it. */
export interface Extent {
  left: number;
  width: number;
}

/** Kubernetes stamps whole seconds, so there is nothing to see any closer. */
export const SHORTEST_RANGE = 5 * SECOND;

export const lengthOf = ({ from, to }: TimeRange): number => to - from;

/** What has not ended yet ends at infinity. */
export const endAt = (time: string | null): Time => (time === null ? Infinity : Date.parse(time));

export const byStart = (a: TimeRange, b: TimeRange): number => a.from - b.from;

export const contains = ({ from, to }: TimeRange, time: Time): boolean =>
  from <= time && time <= to;

export const overlaps = (a: TimeRange, b: TimeRange): boolean => a.from <= b.to && b.from <= a.to;

export function fractionAt(range: TimeRange, time: Time): number {
  return (time - range.from) / lengthOf(range);
}

export function timeAt(range: TimeRange, fraction: number): Time {
  return Math.round(range.from + fraction * lengthOf(range));
}

/** The part of `stretch` that is on the axis. */
export function extentOf(range: TimeRange, stretch: TimeRange): Extent {
  const left = fractionAt(range, clampTime(range, stretch.from));
  return { left, width: fractionAt(range, clampTime(range, stretch.to)) - left };
}

export function clampTime({ from, to }: TimeRange, time: Time): Time {
  return Math.min(Math.max(time, from), to);
}

/** Scales the length by `factor`, keeping the time at `anchor` (a fraction) where it is. */
export function zoom(range: TimeRange, factor: number, anchor: number): TimeRange {
  const length = Math.max(SHORTEST_RANGE, Math.round(lengthOf(range) * factor));
  const from = Math.round(timeAt(range, anchor) - anchor * length);
  return { from, to: from + length };
}

export function pan(range: TimeRange, fraction: number): TimeRange {
  const shift = Math.round(lengthOf(range) * fraction);
  return { from: range.from + shift, to: range.to + shift };
}

/** Slides the range into the limits, and shortens it only if it cannot fit. */
export function keepWithin(range: TimeRange, limits: TimeRange): TimeRange {
  const length = Math.min(Math.max(lengthOf(range), SHORTEST_RANGE), lengthOf(limits));
  const from = Math.min(Math.max(range.from, limits.from), limits.to - length);
  return { from, to: from + length };
}

/** The same range if it holds `time`, else one of its length centred there. */
export function reveal(range: TimeRange, time: Time): TimeRange {
  return contains(range, time) ? range : pan(range, fractionAt(range, time) - 0.5);
}

/** Sorted, with those that touch or overlap joined. */
export function union(stretches: TimeRange[]): TimeRange[] {
  const joined: TimeRange[] = [];
  for (const { from, to } of stretches.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** Where a pointer went down and where it is now, as fractions of the axis. */
export interface Travel {
  start: number;
  current: number;
}

/** Fingers that touch or cross would zoom without end. */
const SMALLEST_SPREAD = 0.02;

/** The range that keeps under each pointer the time that it took hold of: a drag, or a pinch. */
export function followPointers(range: TimeRange, [first, second]: Travel[]): TimeRange {
  if (!first) return range;
  if (!second) return pan(range, first.start - first.current);
  const spread = (when: keyof Travel): number =>
    Math.max(SMALLEST_SPREAD, Math.abs(first[when] - second[when]));
  const middle = (when: keyof Travel): number => (first[when] + second[when]) / 2;
  const zoomed = zoom(range, spread('start') / spread('current'), middle('start'));
  return pan(zoomed, middle('start') - middle('current'));
}
