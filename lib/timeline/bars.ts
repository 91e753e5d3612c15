import type { Hue } from '@/lib/dashboard/hues';
import { formatCount } from '@/lib/text/wording';
import type { Occurrence, Stretch } from './chart';
import { extentOf, overlaps } from './range';
import type { Extent, TimeRange } from './range';
import { countBefore } from './search';

export interface Bar extends Extent {
  tone: Hue;
  text: string;
  /** How many stretches or occurrences it stands for. */
  count: number;
}

/** Anything narrower, in pixels, is merged with its narrow neighbours. */
export const NARROWEST_BAR = 3;
const MARK_SPACING = 7;

const TONE_RANKS: Record<Hue, number> = { neutral: 0, good: 1, busy: 2, warn: 3, bad: 4 };

const rightOf = ({ left, width }: Extent): number => left + width;

/** The worst tone wins, so that one short failure among thousands of passes still shows. */
function absorb(bar: Bar, next: Bar): void {
  bar.width = Math.max(rightOf(bar), rightOf(next)) - bar.left;
  bar.count += next.count;
  if (TONE_RANKS[next.tone] > TONE_RANKS[bar.tone]) bar.tone = next.tone;
}

function mergeNeighbours(bars: Bar[], belongTogether: (last: Bar, next: Bar) => boolean): Bar[] {
  const merged: Bar[] = [];
  for (const bar of bars) {
    const last = merged.at(-1);
    if (last && belongTogether(last, bar)) absorb(last, bar);
    else merged.push(bar);
  }
  return merged;
}

/** However many stretches there are, there are fewer bars than `pixels`. */
export function layOutBars(
  stretches: Stretch[],
  range: TimeRange,
  pixels: number,
  now: number,
): Bar[] {
  const first = countBefore(stretches, ({ to }) => to <= range.from);
  const end = countBefore(stretches, ({ from }) => from <= Math.min(range.to, now));
  const exact = stretches.slice(first, end).map(({ from, to, tone, text }) => {
    return { ...extentOf(range, { from, to: Math.min(to, now) }), tone, text, count: 1 };
  });

  const narrowest = NARROWEST_BAR / pixels;
  const cells = mergeNeighbours(exact, (last, next) => {
    return next.width < narrowest && next.left - last.left < narrowest;
  });
  const runs = mergeNeighbours(cells, (last, next) => {
    const adjoins = next.left - rightOf(last) < narrowest;
    return adjoins && last.count > 1 && next.count > 1 && last.tone === next.tone;
  });
  return runs.map((bar) => {
    return bar.count > 1 ? { ...bar, text: `${formatCount(bar.count)} changes` } : bar;
  });
}

/** Repeats, and marks of one tone too close to tell apart, become one. The worst are drawn last. */
export function layOutMarks(occurrences: Occurrence[], range: TimeRange, pixels: number): Bar[] {
  const visible = occurrences.filter((occurrence) => overlaps(occurrence, range));
  const tones = Object.keys(TONE_RANKS) as Hue[];
  const marks = tones.flatMap((tone) => {
    const exact = visible
      .filter((occurrence) => occurrence.tone === tone)
      .map((item) => ({ ...extentOf(range, item), tone, text: '', count: item.count }));
    return mergeNeighbours(
      exact,
      (last, next) => next.left - rightOf(last) < MARK_SPACING / pixels,
    );
  });
  return marks.map((mark) => {
    return mark.count > 1 ? { ...mark, text: `×${formatCount(mark.count)}` } : mark;
  });
}
