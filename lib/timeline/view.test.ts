import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TABS, formatView, parseView } from './view';

const times = fc.integer({ min: Date.UTC(2000, 0), max: Date.UTC(2100, 0) });
const words = fc.string({ minLength: 1, unit: 'grapheme' });
const views = fc.record(
  {
    range: fc.tuple(times, fc.integer({ min: 5000, max: 1e10 })).map(([from, length]) => {
      return { from, to: from + length };
    }),
    cursor: times,
    tab: fc.constantFrom(...TABS),
    evidence: words,
    search: words,
    compare: words,
    revision: fc.nat(1e6),
  },
  { requiredKeys: [] },
);

it('reads back every view that it writes', () => {
  fc.assert(
    fc.property(views, (view) => {
      expect(parseView(formatView(view))).toEqual(view);
    }),
    { seed: 1 },
  );
});

it('writes times that a person can read', () => {
  const query = formatView({ cursor: Date.UTC(2025, 2, 4, 10, 12), tab: 'changes' });
  expect(query).toBe('at=2025-03-04T10:12:00Z&tab=changes');
});

it.each([
  'from=2025-03-04T10:00:00Z',
  'from=2025-03-04T10:00:00Z&to=2025-03-04T09:00:00Z',
  'from=yesterday&to=now&at=12&tab=secrets&revision=-1&find=',
])('leaves at its default what it cannot read: %s', (query) => {
  expect(parseView(query)).toEqual({});
});
