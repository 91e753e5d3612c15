import { describe, expect, test } from 'vitest';
import { keyText } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import { MINUTE } from '@/lib/model/time';
import { ANVIL, LiveEngine } from './testing/live-engine';
import {
  ago,
  anvil,
  event,
  logged,
  NOW,
  OPERATOR_POD,
  operatorPod,
  ready,
  secret,
  timeAgo,
  withPermission,
} from './testing/observations';
import { findingsIn } from './testing/rule-table';

const running = () => new LiveEngine().start(...withPermission([anvil({ status: ready() })]));
const rowsOf = (live) => [
  ...new Map(
    live.changes.flatMap(({ activity }) => activity).map((row) => [row.key, row]),
  ).values(),
];

/** What the store would hand back after a restart. */
function recall(live) {
  const spans = [
    ...new Map(
      live.changes.flatMap((one) => one.spans).map((span) => [span.serial, span]),
    ).values(),
  ];
  return live.engine.judged().map((resource) => ({
    ...resource,
    resourceVersion: live.objects.get(keyText(resource.key)).object.metadata.resourceVersion,
    openSpans: spans.filter(({ to }) => to === null),
    lastSerial: Math.max(...spans.map(({ serial }) => serial)),
    memory: live.changes.findLast(({ memory }) => memory)?.memory,
  }));
}

function restarted(live, minutesLater) {
  const after = new LiveEngine(recall(live));
  after.now = live.now + minutesLater * MINUTE;
  return after;
}

describe('log lines', () => {
  test('that differ in a number keep their own texts and times', () => {
    const live = running().see(
      logged('error', 'upstream answered 401', [4]),
      logged('error', 'upstream answered 503', [3]),
    );
    expect(rowsOf(live)).toMatchObject([
      { text: expect.stringContaining('401'), lastAt: timeAgo(4) },
      { text: expect.stringContaining('503'), firstAt: timeAgo(3) },
    ]);
  });

  const answered = (fields, age) =>
    logged('error', 'request failed', [age], {
      about: { controllerKind: 'Anvil', namespace: 'smithy', name: 'north', ...fields },
    });

  test.each([
    ['a field', (code) => ({ code })],
    ['the end of a long error', (code) => ({ error: `${'cannot sync: '.repeat(50)}${code}` })],
  ])('that differ only in %s keep their own texts and times', (_, fields) => {
    const live = running().see(answered(fields(401), 4), answered(fields(503), 3));
    expect(rowsOf(live)).toMatchObject([
      { text: expect.stringContaining('401'), lastAt: timeAgo(4) },
      { text: expect.stringContaining('503'), firstAt: timeAgo(3) },
    ]);
  });

  test('with a field that keeps changing are merged, and crowd out no other line', () => {
    const live = running()
      .see(...Array.from({ length: 100 }, (_, took) => answered({ took }, 4)))
      .see(logged('error', 'no heat', [3]));
    expect(rowsOf(live).slice(8)).toMatchObject([
      { text: expect.stringMatching(/^\[and similar lines, merged\]/), count: 92 },
      { text: expect.stringMatching(/^\{.*no heat/), count: 1 },
    ]);
  });

  test('that were each logged once are not quoted as repeats of one another', () => {
    const lines = [...'abcdefghijklmnopqrstuvwxyz'].map((letter, index) =>
      logged('error', `cannot sync pod ${letter}`, [30 - index]),
    );
    const [{ evidence }] = findingsIn([anvil({ status: ready() }), ...lines]);
    expect(evidence[1]).toMatchObject({ text: 'cannot sync pod z', count: undefined });
  });

  test('are all counted, in a bounded number of rows that say what was merged', () => {
    const words = [...'abcdefghij'].flatMap((first) =>
      [...'klmnopqrst'].map((second) => first + second),
    );
    const live = running();
    for (let pass = 0; pass < 20; pass++) {
      live.see(
        ...words.map((word) =>
          logged('error', `cannot reach ${word} on try ${pass}`, [4 - pass / 10]),
        ),
      );
    }
    const rows = rowsOf(live);
    expect(rows.reduce((sum, { count }) => sum + count, 0)).toBe(2000);
    expect(rows.length).toBeLessThan(90);
    expect(rows.some(({ text }) => text.startsWith('[and other lines, merged]'))).toBe(true);
    expect(live.rules()).toEqual(['error-logs']);
  });

  test('that were cut by the source are said to be unchecked', () => {
    const origin = originOf({ namespace: 'smithy', pod: OPERATOR_POD, container: 'manager' });
    const live = running().see({
      type: 'log-coverage',
      origin,
      state: 'following',
      at: NOW,
      dropped: 7,
      why: 'a flood',
    });
    expect(live.verdict().unchecked).toEqual([
      { what: "part of the controller's log", why: 'a flood' },
    ]);
  });

  test('count as evidence only from the suspension on', () => {
    const suspended = anvil({
      spec: { suspend: true },
      writes: { kubectl: 15 },
      owns: { kubectl: 'suspend' },
      status: ready(),
    });
    const ages = Array.from({ length: 76 }, (_, index) => 76 - index);
    const [{ evidence }] = findingsIn([suspended, logged('info', 'Applied 3 changes', ages)]);
    expect(evidence.at(-1)).toMatchObject({ at: timeAgo(12), count: 12 });
  });
});

test('an Event that is rewritten with another message keeps both', () => {
  const live = running()
    .see(event('Warning', 'SyncFailed', 'the furnace is cold', [9, 6, 3]))
    .see(event('Warning', 'SyncFailed', 'the coal is wet', [9, 2, 5]));
  expect(rowsOf(live)).toMatchObject([
    { text: 'the furnace is cold', count: 3 },
    { text: 'the coal is wet', count: 2, firstAt: timeAgo(2) },
  ]);
});

test('the lane of a Secret that lacks the named key is not green', () => {
  const spec = { secretKeyRef: { name: 'coal', key: 'grade' } };
  const live = new LiveEngine().start(
    anvil({ spec, status: ready() }),
    secret('coal', { keys: ['weight'] }),
  );
  const lane = live.changes
    .flatMap(({ spans }) => spans)
    .filter(({ kind }) => kind === 'reference');
  expect(lane).toMatchObject([{ status: 'incomplete', tone: 'bad', reason: 'no key grade' }]);
});

describe('after a restart', () => {
  test('an edit has the writer and the time that managedFields give', () => {
    const live = new LiveEngine().start(
      anvil({
        spec: { heat: 1 },
        writes: { kubectl: 600, 'manager/status': 599 },
        status: ready(),
      }),
    );
    const edited = anvil({
      generation: 2,
      spec: { heat: 2 },
      writes: { 'kubectl-edit': -20, 'manager/status': -21 },
      status: ready(),
    });
    const [change] = restarted(live, 60).start(edited).changes;
    expect(change.revisions).toMatchObject([
      { at: timeAgo(-20), writer: { name: 'kubectl-edit' } },
    ]);
    expect(change.spans).toContainEqual(
      expect.objectContaining({ kind: 'generation', status: '2', from: timeAgo(-20) }),
    );
  });

  test.each([
    [
      'two edits',
      2,
      { helm: -10, 'kubectl-edit': -20, 'manager/status': -21 },
      'helm and kubectl-edit',
    ],
    [
      'a label and then the status',
      1,
      { 'kubectl-label': -20, 'manager/status': -21 },
      'kubectl-label and manager',
    ],
  ])('%s are under the names of all their writers', (_, generation, later, name) => {
    const shape = { age: 600, spec: { heat: 1 }, status: ready() };
    const live = new LiveEngine().start(
      anvil({ ...shape, writes: { kubectl: 600, 'manager/status': 599 } }),
    );
    const changed = anvil({ ...shape, generation, writes: { kubectl: 600, ...later } });
    const [{ revisions }] = restarted(live, 60).start(changed).changes;
    expect(revisions).toMatchObject([{ writer: { name, certainty: 'inferred' } }]);
  });

  test('the removal of a field is blamed on neither its creator nor its controller', () => {
    const shape = { age: 600, status: ready() };
    const live = new LiveEngine().start(
      anvil({ ...shape, spec: { heat: 1 }, writes: { kubectl: 600, 'manager/status': 599 } }),
    );
    const writes = { kubectl: 600, 'manager/status': -21 };
    const edited = anvil({ ...shape, generation: 2, spec: {}, writes });
    const [{ revisions }] = restarted(live, 60).start(edited).changes;
    expect(revisions).toMatchObject([{ at: timeAgo(-60), writer: { certainty: 'unknown' } }]);
  });

  test('a resource that was made anew ends before its successor begins', () => {
    const live = new LiveEngine().start(anvil({ status: ready() }));
    const successor = anvil({ age: -20, metadata: { uid: 'second' }, status: ready(-20) });
    const ended = restarted(live, 60)
      .start(successor)
      .changes.find(({ goneAt }) => goneAt);
    expect(ended).toMatchObject({ goneAt: timeAgo(-20), isUnwatched: undefined });
  });

  test('a finding that had closed does not open again while the backlog of the log arrives', () => {
    const objects = withPermission([anvil({ status: ready() })]);
    const errors = logged('error', 'no heat', [9, 7, 5]);
    const success = logged('info', 'Successfully reconciled', [4]);
    const live = restarted(new LiveEngine().start(...objects).see(errors, success), 1);
    live.answersLogs = false;
    live
      .start(...objects)
      .see(errors)
      .see(success);
    live.see({ type: 'log-coverage', origin: errors.origin, state: 'following', at: live.now });
    expect(live.changes.flatMap(({ verdict }) => verdict?.findings ?? [])).toEqual([]);
  });

  test('a controller that gave up is not forgiven because its line is out of reach', () => {
    const objects = withPermission([anvil({ status: ready() })]);
    const live = new LiveEngine()
      .start(...objects)
      .see(logged('error', 'terminal error: no heat', [5]));
    const after = restarted(live, 600).start(...objects);
    expect(after.rules()).toEqual(['error-logs']);
    expect(after.see(logged('info', 'Successfully reconciled', [-600])).rules()).toEqual([]);
  });
});

test('a kind that is unticked is no longer watched, and a deleted resource is deleted', () => {
  const south = anvil({ name: 'south' });
  const live = new LiveEngine().start(anvil(), south).delete(south);
  live.see({ ...live.coverage(ANVIL, 'dropped'), selected: false });
  expect(
    live.changes
      .filter(({ goneAt }) => goneAt)
      .map(({ key, isUnwatched }) => [key.name, isUnwatched]),
  ).toEqual([
    ['south', undefined],
    ['north', true],
  ]);
});

test("a controller's image dates from the oldest pod that runs it", () => {
  const pods = [
    operatorPod({ ...ready(), startTime: ago(1) }, 'forge-operator-7d9c8b6f54-b2zzq'),
    operatorPod({ ...ready(), startTime: ago(90) }),
  ];
  const live = new LiveEngine().start(anvil({ status: ready() }), ...pods);
  const { happenings } = live.batches.flatMap(({ controllers }) => controllers).at(-1);
  expect(happenings).toMatchObject([{ type: 'image', at: timeAgo(90) }]);
});

test('scaling a controller down is recorded', () => {
  const deployment = (replicas) =>
    anvil({
      kind: 'Deployment',
      apiVersion: 'apps/v1',
      name: 'forge-operator',
      spec: { replicas },
    });
  const live = new LiveEngine().start(anvil({ status: ready() }), deployment(2));
  live.see(deployment(0));
  const { happenings } = live.batches.flatMap(({ controllers }) => controllers).at(-1);
  expect(happenings).toMatchObject([{ text: 'forge-operator was scaled from 2 to 0 replicas' }]);
});
