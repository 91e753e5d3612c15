import { expect, test } from 'vitest';
import { findingChanges } from './finding-changes';

const at = (clock) => `2025-03-04T${clock}Z`;
const finding = (id, opened, fields) => ({
  resource: { id, cluster: 'prod' },
  rule: 'missing-reference',
  target: '',
  openedAt: at(opened),
  closedAt: null,
  resolution: null,
  ...fields,
});
const cause = { key: 'secret', title: 'Secret uri does not exist' };
const closed = (clock, resolution = 'fixed') => ({ closedAt: at(clock), resolution });

/** Over a store that pages through these findings, latest change first. */
function changesOf(findings, query) {
  const changedAt = ({ openedAt, closedAt }) => Date.parse(closedAt ?? openedAt);
  const sorted = findings.toSorted((a, b) => changedAt(b) - changedAt(a));
  async function page(_, { limit, cursor = '0' }) {
    const end = Number(cursor) + limit;
    return {
      findings: sorted.slice(Number(cursor), end),
      next: end < sorted.length ? `${end}` : null,
    };
  }
  return findingChanges({ store: { findings: page } }, { limit: 100, ...query });
}

async function told(findings, query) {
  const { changes } = await changesOf(findings, query);
  return changes.map(
    ({ type, findings }) => `${type} ${findings.map(({ resource }) => resource.id).sort()}`,
  );
}

const findings = [
  finding('a', '03:00:00', closed('03:20:00')),
  finding('b', '03:10:00', closed('03:30:00', 'unobserved')),
];

test('lists openings and closings, latest first', async () => {
  expect(await told(findings)).toEqual(['unobserved b', 'fixed a', 'opened b', 'opened a']);
});

test('leaves out the end of a finding that lies outside the range', async () => {
  expect(await told(findings, { from: at('03:10:00'), to: at('03:25:00') })).toEqual([
    'fixed a',
    'opened b',
  ]);
});

test('joins findings with one cause only within a minute', async () => {
  const caused = [
    finding('a', '03:10:59', { cause }),
    finding('b', '03:11:01', { cause }),
    finding('c', '03:15:00', { cause }),
  ];
  expect(await told(caused)).toEqual(['opened c', 'opened a,b']);
});

test('a Secret that is broken and repaired twice within a minute makes four rows', async () => {
  const twice = ['a', 'b'].flatMap((id) => [
    finding(id, '03:10:05', { cause, ...closed('03:10:15') }),
    finding(id, '03:10:25', { cause, ...closed('03:10:35') }),
  ]);
  expect(await told(twice)).toEqual(['fixed a,b', 'opened a,b', 'fixed a,b', 'opened a,b']);
});

test.each([
  [300, 300, false],
  [2500, 2500, false],
  [21_000, 20_000, true],
])('%i resources that break at once are counted as %i', async (broken, count, isCut) => {
  const all = Array.from({ length: broken }, (_, id) => finding(id, '03:10:00', { cause }));
  expect(await changesOf(all)).toMatchObject({ changes: [{ count, stillOpen: count }], isCut });
});
