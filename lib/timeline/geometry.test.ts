import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TONES } from '@/lib/model/history';
import { DAY } from '@/lib/model/time';
import { NARROWEST_BAR, layOutBars, layOutMarks } from './bars';
import type { Stretch } from './chart';
import { momentAfter, momentBefore, snap, stretchAt } from './cursor';
import {
  SHORTEST_RANGE,
  followPointers,
  fractionAt,
  keepWithin,
  lengthOf,
  timeAt,
  union,
  zoom,
} from './range';
import { layOutTicks } from './ticks';

fc.configureGlobal({ seed: 20250304, numRuns: 200 });

const START = Date.UTC(2025, 2, 4);
const rangesUpTo = (longest: number) =>
  fc
    .tuple(fc.integer({ min: -50_000, max: 500_000 }), fc.integer({ min: 5000, max: longest }))
    .map(([offset, length]) => ({ from: START + offset, to: START + offset + length }));
const ranges = rangesUpTo(2_000_000);
const widths = fc.integer({ min: 200, max: 2000 });
const fractions = fc.double({ min: 0, max: 1, noNaN: true });

function backToBack(parts: (readonly [number, Stretch['tone']])[]): Stretch[] {
  let time = START;
  return parts.map(([length, tone]) => ({ from: time, to: (time += length), tone, text: tone }));
}

const lengths = fc.oneof(fc.nat(200), fc.nat(50_000));
const lanes = fc
  .array(fc.tuple(lengths, fc.constantFrom(...TONES)), { maxLength: 300, size: 'max' })
  .map(backToBack);

describe('ranges', () => {
  it('keeps the time under the pointer in place while zooming', () => {
    const factors = fc.double({ min: 0.01, max: 100, noNaN: true });
    fc.assert(
      fc.property(ranges, factors, fractions, (range, factor, anchor) => {
        const zoomed = zoom(range, factor, anchor);
        expect(Math.abs(timeAt(zoomed, anchor) - timeAt(range, anchor))).toBeLessThanOrEqual(1);
        expect(lengthOf(zoomed)).toBeGreaterThanOrEqual(SHORTEST_RANGE);
      }),
    );
  });

  it('keeps under each finger the time that it took hold of', () => {
    const lefts = fc.double({ min: 0, max: 0.4, noNaN: true });
    const rights = lefts.map((fraction) => 1 - fraction);
    const fingers = fc.tuple(
      fc.record({ start: lefts, current: lefts }),
      fc.record({ start: rights, current: rights }),
    );
    const range = { from: START, to: START + DAY };
    fc.assert(
      fc.property(fingers, (travels) => {
        const moved = followPointers(range, travels);
        for (const { start, current } of travels) {
          expect(Math.abs(timeAt(moved, current) - timeAt(range, start))).toBeLessThan(5);
        }
      }),
    );
  });

  it('stays within its limits, at its own length if that fits', () => {
    fc.assert(
      fc.property(ranges, ranges, (range, limits) => {
        const kept = keepWithin(range, limits);
        expect(kept.from).toBeGreaterThanOrEqual(limits.from);
        expect(kept.to).toBeLessThanOrEqual(limits.to);
        expect(lengthOf(kept)).toBe(Math.min(lengthOf(range), lengthOf(limits)));
      }),
    );
  });

  it('joins stretches into separate ones that cover the same times', () => {
    fc.assert(
      fc.property(fc.array(rangesUpTo(60_000)), fc.nat(600_000), (stretches, offset) => {
        const holders = (list: typeof stretches) =>
          list.filter(({ from, to }) => from <= START + offset && START + offset <= to).length;
        expect(holders(union(stretches))).toBe(Math.min(1, holders(stretches)));
      }),
    );
  });
});

describe('bars', () => {
  it('accounts for every visible stretch, on the axis and in order', () => {
    fc.assert(
      fc.property(lanes, ranges, widths, (stretches, range, pixels) => {
        const bars = layOutBars(stretches, range, pixels, Infinity);
        const visible = stretches.filter(({ from, to }) => to > range.from && from <= range.to);
        expect(bars.reduce((sum, { count }) => sum + count, 0)).toBe(visible.length);
        expect(bars.length).toBeLessThanOrEqual((2 * pixels) / NARROWEST_BAR + 2);
        let edge = 0;
        for (const { left, width } of bars) {
          expect(left).toBeGreaterThanOrEqual(edge - 1e-9);
          edge = left + width;
        }
        expect(edge).toBeLessThanOrEqual(1 + 1e-9);
      }),
    );
  });

  it('never hides a failure, however short', () => {
    fc.assert(
      fc.property(lanes, ranges, widths, (stretches, range, pixels) => {
        const bars = layOutBars(stretches, range, pixels, Infinity);
        const failures = stretches.filter(({ tone, from }) => tone === 'bad' && from > range.from);
        for (const { from } of failures.filter(({ from }) => from < range.to)) {
          const place = fractionAt(range, from);
          const over = bars.filter(
            (bar) => bar.left <= place && place <= bar.left + bar.width + 1e-9,
          );
          expect(over.map(({ tone }) => tone)).toContain('bad');
        }
      }),
    );
  });

  it('draws 10,000 passes and one failure as three bars', () => {
    const parts = Array.from({ length: 10_001 }, (_, index) => {
      return [1000, index === 5000 ? 'bad' : 'good'] as const;
    });
    const range = { from: START, to: START + 10_001_000 };
    const bars = layOutBars(backToBack(parts), range, 1000, Infinity);
    expect(bars.map(({ tone }) => tone)).toEqual(['good', 'bad', 'good']);
    expect(bars[1].width * 1000).toBeLessThan(2 * NARROWEST_BAR);
    expect(bars[0].text).toMatch(/^4,9\d\d changes$/);
  });

  it('ends an open stretch at the present', () => {
    const open = [{ from: 0, to: Infinity, tone: 'good', text: 'Ready' }] as Stretch[];
    expect(layOutBars(open, { from: 0, to: 100 }, 500, 80)).toMatchObject([{ width: 0.8 }]);
  });

  it('collapses repeats into one mark with their count, and draws errors last', () => {
    const repeat = (from: number, tone: Stretch['tone']) => {
      return { from, to: from + 5, tone, text: '', count: 2 };
    };
    const occurrences = [
      repeat(0, 'bad'),
      repeat(3, 'neutral'),
      repeat(6, 'bad'),
      repeat(900, 'bad'),
    ];
    const marks = layOutMarks(occurrences, { from: 0, to: 1000 }, 1000);
    expect(marks.map(({ tone, text }) => `${tone} ${text}`)).toEqual([
      'neutral ×2',
      'bad ×4',
      'bad ×2',
    ]);
  });
});

describe('the cursor', () => {
  it('finds the stretch that a plain search finds', () => {
    fc.assert(
      fc.property(lanes, fc.nat(1_000_000), (stretches, offset) => {
        const time = START + offset;
        const expected = stretches.find(({ from, to }) => from <= time && time < to);
        expect(stretchAt(stretches, time)).toBe(expected);
      }),
    );
  });

  it('steps between moments, and snaps only to a near one', () => {
    const moments = [10, 20, 90];
    expect([momentBefore(moments, 20), momentAfter(moments, 20)]).toEqual([10, 90]);
    expect([momentBefore(moments, 10), momentAfter(moments, 90)]).toEqual([undefined, undefined]);
    expect([16, 20, 50].map((time) => snap(moments, time, 8))).toEqual([20, 20, 50]);
  });
});

describe('ticks', () => {
  it('are on the axis with room for their labels, from seconds to years', () => {
    const anyRange = fc.oneof(ranges, rangesUpTo(20_000), rangesUpTo(900 * DAY));
    fc.assert(
      fc.property(anyRange, widths, (range, pixels) => {
        const places = layOutTicks(range, pixels, 'utc').map(({ left }) => left * pixels);
        expect(places.length).toBeGreaterThan(0);
        expect(places.filter((place) => place < 0 || place > pixels)).toEqual([]);
        expect(places.filter((place, index) => place - places[index - 1] < 59.9)).toEqual([]);
      }),
    );
  });

  it('names midnight by its day', () => {
    const range = { from: START - DAY / 4, to: START + DAY / 4 };
    const labels = layOutTicks(range, 300, 'utc').map(({ label }) => label);
    expect(labels).toEqual(['18:00', '21:00', '4 Mar', '03:00', '06:00']);
  });
});
