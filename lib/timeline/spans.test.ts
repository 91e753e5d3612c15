import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordLanes } from './spans';

const lane = (status, rest = {}) => ({
  kind: 'condition',
  type: 'Ready',
  status,
  tone: 'good',
  ...rest,
});

function play(steps) {
  const log = { open: [], lastSerial: 0 };
  const stored = new Map();
  for (const { readings, at, watched = true } of steps) {
    for (const span of recordLanes(log, readings, { at, watched }, () => true))
      stored.set(span.serial, span);
  }
  return [...stored.values()];
}

test('the first sight believes the transition time, and a watched change does not', () => {
  const spans = play([
    { at: 100, readings: [lane('True', { since: 40 })] },
    { at: 200, readings: [lane('False', { since: 150 })] },
  ]);
  expect(spans).toMatchObject([
    { from: 40, to: 200 },
    { from: 200, to: null },
  ]);
});

test('a change found by a re-list is dated by the object', () => {
  const spans = play([
    { at: 100, readings: [lane('True')] },
    { at: 200, watched: false, readings: [lane('False', { since: 150 })] },
  ]);
  expect(spans).toMatchObject([{ from: 100, to: 150 }, { from: 150 }]);
});

test('a rewritten time or message starts no span', () => {
  const spans = play([
    { at: 100, readings: [lane('True', { since: 90, message: 'pass 1' })] },
    { at: 200, readings: [lane('True', { since: 200, message: 'pass 2' })] },
  ]);
  expect(spans).toMatchObject([{ from: 90, to: null, message: 'pass 2' }]);
});

test('a span remembers its latest earlier messages, and until when older ones are missing', () => {
  const steps = (count) =>
    Array.from({ length: count }, (_, at) => ({
      at,
      readings: [lane('False', { message: `try ${at}` })],
    }));
  expect(play(steps(3))[0].earlierMessages).toEqual([
    { until: 1, message: 'try 0' },
    { until: 2, message: 'try 1' },
  ]);
  const { earlierMessages } = play(steps(1000))[0];
  expect(earlierMessages).toHaveLength(31);
  expect(earlierMessages.slice(0, 2)).toEqual([
    { until: 969, message: null },
    { until: 970, message: 'try 969' },
  ]);
});

test('spans never run backwards, and the open ones are the last readings', () => {
  const reading = fc.record({
    kind: fc.constant('condition'),
    type: fc.constantFrom('Ready', 'Synced'),
    status: fc.constantFrom('True', 'False'),
    tone: fc.constant('good'),
    since: fc.option(fc.nat(1000), { nil: undefined }),
  });
  const step = fc.record({
    readings: fc.uniqueArray(reading, { selector: ({ type }) => type }),
    at: fc.nat(1000),
    watched: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { minLength: 1 }), (steps) => {
    const spans = play(steps.sort((a, b) => a.at - b.at));
    for (const type of ['Ready', 'Synced']) {
      const times = spans
        .filter((span) => span.type === type)
        .flatMap(({ from, to }) => [from, to ?? Infinity]);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
    }
    const label = ({ type, status }) => `${type}=${status}`;
    expect(
      spans
        .filter(({ to }) => to === null)
        .map(label)
        .sort(),
    ).toEqual(steps.at(-1).readings.map(label).sort());
  });
  fc.assert(property, { seed: 11 });
});
