import { expect, test } from 'vitest';
import { needsAttention, tallyKinds } from './kind-tally';

const summary = (fields) => ({
  group: 'example.com',
  kind: 'Widget',
  selected: true,
  state: 'listed',
  total: 0,
  pending: { ready: 0 },
  configuration: 0,
  withFindings: 0,
  history: [0, 0],
  ...fields,
  counts: { ready: 0, unknown: 0, ...fields.counts },
});

test('adds a kind up across clusters', () => {
  const tallies = tallyKinds([
    summary({ total: 2, counts: { ready: 2 }, history: [0, 1] }),
    summary({ total: 3, counts: { ready: 2, failed: 1 }, history: [2, 1] }),
  ]);
  expect(tallies).toMatchObject([
    { total: 5, counts: { ready: 4, failed: 1, unknown: 0 }, history: [2, 2] },
  ]);
});

test('leaves out an empty kind, but not one that only looks empty', () => {
  const tallies = tallyKinds([
    summary({ kind: 'Empty' }),
    summary({ kind: 'Hidden', state: 'forbidden' }),
  ]);
  expect(tallies.map((tally) => [tally.kind, needsAttention(tally)])).toEqual([['Hidden', true]]);
});
