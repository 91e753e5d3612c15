import { describe, expect, test } from 'vitest';
import { MINUTE } from '@/lib/model/time';
import { LiveEngine } from './testing/live-engine';
import {
  ago,
  anvil,
  anvilKind,
  condition,
  failed,
  GROUP,
  lease,
  logged,
  NOW,
  operatorPod,
  permission,
  ready,
  secret,
  withPermission,
} from './testing/observations';
import { verdictIn } from './testing/rule-table';

const REPLICA = 'forge-operator-7d9c8b6f54-x7m2q';
const deployment = (replicas, age) =>
  anvil({
    kind: 'Deployment',
    apiVersion: 'apps/v1',
    name: 'forge-operator',
    spec: { replicas },
    writes: { kubectl: age },
  });
const openings = (live) => live.changes.flatMap(({ verdict }) => verdict?.findings ?? []);

describe('a contradiction', () => {
  const conflicted = (age) =>
    anvil({
      writes: { 'manager/status': age },
      watched: age,
      status: {
        conditions: [
          { type: 'Ready', status: 'True' },
          { type: 'Stalled', status: 'True' },
        ],
        lastCheckTime: ago(age),
      },
    });

  test('is pending from when it began, however often the status is rewritten', () => {
    const live = new LiveEngine().start(
      anvil({ status: ready() }),
      anvil({ kind: 'Hammer', name: 'big', owner: 'Anvil/north', status: failed(0) }),
    );
    expect(live.verdict().pending).toMatchObject([
      { rule: 'unhealthy-dependency', dueAt: NOW + 10 * MINUTE },
    ]);
    for (let minute = 1; minute <= 10; minute++) {
      expect(live.rules()).toEqual([]);
      live.wait(1).see(
        anvil({
          kind: 'Hammer',
          name: 'big',
          owner: 'Anvil/north',
          status: failed(-minute),
          watched: -minute,
        }),
      );
    }
    expect(live.verdict()).toMatchObject({ findings: [{ since: NOW }], pending: undefined });
  });

  test('with no time of its own is not put off by the writes of the status', () => {
    const live = new LiveEngine().start(conflicted(0));
    for (let minute = 1; minute <= 5; minute++) live.wait(1).see(conflicted(-minute));
    expect(live.verdict().findings).toMatchObject([{ rule: 'conflicting-conditions', since: NOW }]);
  });
});

describe('a finding closes when its cause has gone', () => {
  test('competing-controllers, with the second pod', () => {
    const second = operatorPod(ready(), REPLICA);
    const live = new LiveEngine().start(...withPermission([anvil({ status: ready() }), second]));
    live.see(
      logged('info', 'Creating a mould', [20, 10, 2]),
      logged('info', 'Creating a mould', [19, 9, 1], { pod: REPLICA }),
    );
    expect(live.rules()).toEqual(['competing-controllers']);
    expect(live.delete(second).rules()).toEqual([]);
  });

  test("controller-down, for good, although the old pod's Lease is still there", () => {
    const live = new LiveEngine().start(anvil({ status: ready() }), deployment(0, 10), lease(10));
    expect(live.rules()).toEqual(['controller-down']);
    live.see(deployment(1, 0), operatorPod(ready(0), REPLICA));
    live.batches.length = 0;
    expect(live.wait(0.1).wait(5).rules()).toEqual([]);
    expect(openings(live)).toEqual([]);
  });
});

test('a controller that loses its permission stays the controller, and is down until it has it back', () => {
  const pod = anvil({
    kind: 'Pod',
    apiVersion: 'v1',
    name: 'brain-0',
    status: ready(),
    spec: { serviceAccountName: 'forge', containers: [{ name: 'main' }] },
  });
  const live = new LiveEngine().start(
    anvil({ status: ready() }),
    pod,
    ...permission([GROUP], ['anvils/status']),
  );
  live.see(...permission([GROUP], ['hammers']));
  expect(live.wait(2).verdict().findings).toMatchObject([
    {
      summary: 'Reports Ready, but its controller smithy/brain is forbidden to write anvils/status',
    },
  ]);
  expect(live.see(...permission([GROUP], ['anvils/status'])).rules()).toEqual([]);
});

test("a crashing controller's finding quotes the line that ended it", () => {
  const pod = operatorPod({ phase: 'Running', conditions: [condition('Ready', 'False', 10)] });
  const dying = logged('fatal', 'WATCH_NAMESPACE must be set', [1], { about: {} });
  const [{ evidence }] = verdictIn([anvilKind(true), anvil(), pod, dying]).findings;
  expect(evidence).toContainEqual(
    expect.objectContaining({ source: 'log', text: 'WATCH_NAMESPACE must be set' }),
  );
});

test('an output that is deleted is missed, until it is back', () => {
  const output = secret('north', { owner: 'Anvil/north' });
  const live = new LiveEngine().start(anvil({ status: ready() }), output);
  expect(live.verdict().owned).toMatchObject([{ key: { kind: 'Secret' } }]);
  expect(live.delete(output).wait(1).verdict().findings).toMatchObject([
    { rule: 'missing-reference', since: NOW, grounds: { basis: 'learned' } },
  ]);
  expect(live.see(secret('north', { owner: 'Anvil/north' })).rules()).toEqual([]);
});

describe('a kind with no status', () => {
  test.each([
    ['by its CRD', [anvilKind(false), anvil()]],
    ['by a schema with no place for a state', [anvilKind(true, false), anvil()]],
    ['by a status that only lists things', [anvil({ status: { usedBy: 'south' } })]],
  ])('is configuration %s', (_, scene) => {
    expect(verdictIn(scene)).toMatchObject({ reported: 'unknown', isConfiguration: true });
  });

  test.each([
    ['its CRD has a place for a state', [anvilKind(true, true), anvil()]],
    ['a sibling reports one', [anvil({ age: 1 }), anvil({ name: 'south', status: ready() })]],
    ['its status has a state that cannot be read', [anvil({ status: { phase: 'Zorbly' } })]],
  ])('is not where %s', (_, scene) => {
    expect(verdictIn(scene)).toMatchObject({ reported: 'unknown', isConfiguration: undefined });
  });
});

describe('watches', () => {
  const demandsFor = (live, kind) =>
    live.demands.filter((demand) => demand.kind === kind).map(({ type }) => type);

  test('are released once nothing has needed them for a while, and asked for again', () => {
    const user = () => anvil({ spec: { secretRef: { name: 'bellows' } }, status: ready() });
    const live = new LiveEngine().start(user(), secret('bellows'));
    live.see(anvil({ status: ready() })).wait(5);
    expect(demandsFor(live, 'Secret')).toEqual(['kind']);
    live.wait(6).see(user());
    expect(demandsFor(live, 'Secret')).toEqual(['kind', 'release', 'kind']);
    expect(live.verdict()).toMatchObject({ findings: [], links: [{ presence: 'present' }] });
  });

  test('cover a kind whose CRD is installed after the resource that names it was read', () => {
    const live = new LiveEngine().start(
      anvil({ spec: { hammerRef: { name: 'sledge' } }, status: ready() }),
    );
    expect(live.rules()).toEqual([]);
    const kind = { ...anvilKind(true).kind, kind: 'Hammer', plural: 'hammers' };
    expect(live.see({ type: 'kind', kind }).rules()).toEqual(['missing-reference']);
  });
});

describe('a bad object', () => {
  test('that owns and is owned by twenty others is judged like any other', () => {
    const names = Array.from({ length: 20 }, (_, index) => (index ? `link-${index}` : 'north'));
    const ownerReferences = names.map((name) => ({
      apiVersion: `${GROUP}/v1`,
      kind: 'Anvil',
      name,
    }));
    const live = new LiveEngine().start(
      ...names.map((name) => anvil({ name, metadata: { ownerReferences }, status: ready() })),
    );
    const unchecked = live.engine
      .judged()
      .map(({ verdict }) => verdict.unchecked.map(({ what }) => what));
    expect(unchecked).toEqual(names.map(() => ['controller logs']));
  });

  test('that makes a reader throw is unchecked and named, and the others are judged', () => {
    const spec = {
      get heat() {
        throw new RangeError('hunter2');
      },
    };
    const live = new LiveEngine().start(
      anvil({ spec, status: ready() }),
      anvil({ name: 'south', status: failed(9) }),
    );
    expect(live.verdict()).toMatchObject({ reported: 'unknown', findings: [] });
    expect(live.verdict().unchecked[0]).toEqual({
      what: 'status',
      why: expect.stringContaining('RangeError'),
    });
    expect(live.batches.at(-1).status.warnings).toEqual([
      expect.stringContaining('Anvil smithy/north'),
    ]);
    expect(JSON.stringify(live.batches)).not.toContain('hunter2');
    expect(live.verdict('south').reported).toBe('failed');
  });
});

test.each([
  [
    "a terminating Pod's deadline",
    anvil({
      kind: 'Pod',
      apiVersion: 'v1',
      name: 'slow',
      age: 90,
      metadata: { deletionTimestamp: ago(-10_000), deletionGracePeriodSeconds: 10_060 * 60 },
    }),
  ],
  [
    'a planned rotation',
    anvil({
      name: 'south',
      status: { rotationTime: ago(-10_000), nextRun: { startTime: ago(-500) } },
    }),
  ],
])('the newest evidence is never %s', (_, future) => {
  const { engine } = new LiveEngine();
  engine.observe([anvil({ status: ready(30) }), future]);
  expect(engine.newestEvidence).toBe(NOW - 30 * MINUTE);
});
