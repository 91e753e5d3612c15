import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LogCursor, parseStampedLine } from './log-cursor';

const NOON = Date.UTC(2025, 2, 4, 12);

it.each([
  [
    '2025-03-04T12:00:00.123456789Z  two spaces',
    { at: NOON + 123, nanos: 456789, text: ' two spaces' },
  ],
  ['2025-03-04T14:00:00.1234+02:00 zoned', { at: NOON + 123, nanos: 400000, text: 'zoned' }],
  ['2025-03-04T12:00:00Z', { at: NOON, nanos: 0, text: '' }],
  ['2025-13-44T12:00:00Z no such day', undefined],
  ['unable to retrieve container logs', undefined],
])('reads the stamp of %s', (line, expected) => {
  expect(parseStampedLine(line)).toEqual(expected);
});

it('lets each line through once, wherever reads break off', () => {
  const stamp = fc.record({ at: fc.constantFrom(0, 1, 999, 1000, 2500), nanos: fc.nat(1) });
  const property = fc.property(fc.array(stamp), fc.array(fc.nat(8)), (stamps, breaks) => {
    const log = stamps
      .toSorted((a, b) => a.at - b.at || a.nanos - b.nanos)
      .map(({ at, nanos }, index) => ({ at: NOON + at, nanos, text: `${index}` }));
    const cursor = new LogCursor(NOON);
    const read = (length) => {
      const served = log.filter(({ at }) => at >= Date.parse(cursor.sinceTime));
      return served.slice(0, length).filter(cursor.beginRead());
    };
    expect([...breaks, Infinity].flatMap(read)).toEqual(log);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
