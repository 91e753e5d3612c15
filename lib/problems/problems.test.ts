import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeTroubles, titleOf } from './group';
import { failing, linkTo, NO_SECRET, pipe, waiting } from './test-subjects';
import { treeOf, withBranches } from './tree';
import { troublesOf } from './trouble';

const troublesIn = (verdicts) =>
  Object.entries(verdicts).flatMap(([id, verdict]) =>
    troublesOf({ source: 'prod', id, key: pipe(id), stateSince: 0, ...verdict }),
  );

function groups(verdicts) {
  const members = {};
  for (const [{ resource }, { root }] of placeTroubles(troublesIn(verdicts)))
    (members[root.cause] ??= []).push(resource);
  return Object.values(members)
    .map((ids) => ids.sort().join(' '))
    .sort();
}

const finding = (rule, fields = {}, ...links) => ({
  ...failing('', ...links),
  reported: 'ready',
  findings: [
    {
      rule,
      target: '',
      severity: 'critical',
      summary: 'Is wrong',
      since: 0,
      evidence: [],
      ...fields,
    },
  ],
});
const forbidden = (verb) =>
  `x is forbidden: User "system:serviceaccount:ops:piper" cannot ${verb} resource "secrets" in API group ""`;
const logged = (text) => ({ evidence: [{ source: 'log', at: 0, text }] });
const lacksSecret = { cause: { key: 'missing /Secret/default/uri ', title: 'No Secret' } };

test.each([
  [
    'a chain behind one Secret',
    {
      a: failing('b is not ready', linkTo('b')),
      b: waiting(linkTo('c')),
      c: finding('missing-reference', lacksSecret),
    },
    ['a b c'],
  ],
  [
    'those that hide a missing Secret, admit to it, and wait for it',
    {
      a: finding('missing-reference', lacksSecret),
      b: failing('secret "uri" not found', NO_SECRET),
      c: { ...failing('no uri yet', NO_SECRET), reported: 'progressing' },
    },
    ['a b c'],
  ],
  [
    'whatever one account is refused',
    { a: finding('error-logs', logged(forbidden('get'))), b: failing(forbidden('list')) },
    ['a b'],
  ],
  [
    'a pool and its stuck members',
    {
      pool: finding('starved-pool'),
      a: finding('stuck-progress', {}, linkTo('pool', 'owner')),
      b: finding('stuck-progress', {}, linkTo('pool', 'owner')),
    },
    ['a b pool'],
  ],
  [
    'failures that blame each other',
    { a: failing('b', linkTo('b')), b: failing('a', linkTo('a')) },
    ['a b'],
  ],
  [
    'a failure with a reason of its own, beside a broken input',
    { a: failing('size must be positive', linkTo('b')), b: failing('disk full') },
    ['a', 'b'],
  ],
  [
    'two causes that one resource depends on',
    {
      a: failing('waiting', linkTo('b'), linkTo('c')),
      b: failing('disk full'),
      c: failing('no quota'),
    },
    ['a b', 'c'],
  ],
  [
    'the same words about objects in different namespaces',
    {
      one_a: failing('"db" not found'),
      two_a: failing('"db" not found'),
      b: failing(''),
      c: failing(''),
    },
    ['b', 'c', 'one_a', 'two_a'],
  ],
  [
    'an input that only flaps',
    { a: failing('waiting', linkTo('b')), b: finding('flapping') },
    ['a', 'b'],
  ],
  ['waits that lead to no trouble', { a: waiting(linkTo('b')), b: waiting(linkTo('a')) }, []],
])('groups %s', (_, verdicts, expected) => {
  expect(groups(verdicts)).toEqual(expected);
});

test('a title says what was refused, or quotes the error', () => {
  const [refused, other] = troublesIn({
    a: finding('error-logs', logged(forbidden('get'))),
    b: finding('error-logs', logged('disk full')),
  });
  expect(titleOf(refused, [])).toBe('ops/piper is forbidden to get secrets');
  expect(titleOf(other, [])).toBe('Is wrong: disk full');
});

test('a title says first that a pool is short, unless the pool is all that is known', () => {
  const summary =
    'Has 0 of 3 members ready and makes no more: 3 stuck Node resources hold their places';
  const pool = { name: 'Pool p', rule: 'starved-pool', summary, precedence: 105 };
  const member = { name: 'Node n', rule: 'stuck-progress', summary: 'Is stuck', precedence: 19 };
  expect(titleOf({ summary: 'Is stuck', title: 'Is stuck' }, [member, pool])).toBe(
    'Pool p has 0 of 3 members ready and makes no more. Node n is stuck',
  );
  expect(titleOf({ summary, title: summary }, [pool])).toBe(summary);
});

const IDS = [...'abcdefgh'];
const clusters = fc
  .array(
    fc.record({
      state: fc.constantFrom('failed', 'progressing', 'ready'),
      inputs: fc.subarray(IDS, { maxLength: 2 }),
      owners: fc.subarray(IDS, { maxLength: 1 }),
    }),
    { minLength: IDS.length, maxLength: IDS.length },
  )
  .map((all) =>
    Object.fromEntries(
      all.map(({ state, inputs, owners }, index) => {
        const links = [
          ...inputs.map((id) => linkTo(id)),
          ...owners.map((id) => linkTo(id, 'owner')),
        ];
        return [IDS[index], { ...failing(`waiting ${index}`, ...links), reported: state }];
      }),
    ),
  );

test('in any graph, each failure has one root that it leads to, whatever the order', () => {
  const property = fc.property(clusters, (verdicts) => {
    const troubles = troublesIn(verdicts);
    const placed = placeTroubles(troubles);
    const reversed = placeTroubles(troubles.toReversed());
    for (const trouble of troubles) {
      expect(reversed.get(trouble)).toEqual(placed.get(trouble));
      if (trouble.isWait && !placed.has(trouble)) continue;
      const { root, follows, depth } = placed.get(trouble);
      expect(root.isWait).toBe(false);
      if (follows) expect(placed.get(follows)).toMatchObject({ root, depth: depth - 1 });
      else expect(root).toBe(trouble);
    }
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

const node = (id, trouble, ...links) => ({
  resource: { ...pipe(id), id, cluster: 'prod' },
  reported: trouble ? 'failed' : 'ready',
  isHealthy: !trouble,
  trouble,
  links,
});

test('a tree goes from the top down to the blocker, and folds what is alike or healthy', () => {
  const stuck = { summary: 'Is stuck', blocker: 'No Secret' };
  const members = Array.from({ length: 5000 }, (_, i) =>
    node(`m${i}`, stuck, linkTo('pool', 'owner')),
  );
  const rows = treeOf([
    ...members,
    node('pool', { summary: 'Is short', follows: 'm0' }),
    node('fine', undefined, linkTo('pool', 'owner')),
    node('app', undefined, linkTo('pool', 'output')),
    node('bystander', undefined, linkTo('pool')),
  ]);
  expect(withBranches(rows).map(({ branch, row }) => `${branch}${row.type} ${row.label}`)).toEqual([
    'parent Pipe default/app',
    '└─ affected Pipe default/pool',
    '   ├─ affected 5,000 Pipe resources',
    '   │  └─ blocker No Secret',
    '   └─ healthy 1 healthy resource',
  ]);
});

test('a tree counts the pods that it has no room for', () => {
  const owned = [...'abcdef'].map((name) => ({
    key: { ...pipe(name), kind: 'Pod' },
    reported: 'failed',
  }));
  const rows = treeOf([{ ...node('app', { summary: 'Is stuck' }), owned }]);
  expect(rows.slice(-2).map(({ label }) => label)).toEqual([
    'Pod default/d',
    'At least 2 more pods',
  ]);
});

test('a reason that decides the state is not said twice', () => {
  const claim = { text: 'reason: NoSecret', reason: 'NoSecret', message: 'it is gone' };
  const [{ summary }] = troublesIn({ a: { ...failing(''), claim } });
  expect(summary).toBe('Reports reason: NoSecret: it is gone');
});
