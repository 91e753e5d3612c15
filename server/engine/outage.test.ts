import { describe, expect, test } from 'vitest';
import { originOf } from '@/lib/model/observation';
import { MINUTE, SECOND } from '@/lib/model/time';
import { ANVIL, LiveEngine } from './testing/live-engine';
import {
  anvil,
  anvilKind,
  lease,
  logged,
  OPERATOR_POD,
  operatorPod,
  progressing,
  ready,
} from './testing/observations';

const connection = (live, state) => live.see({ type: 'connection', state, at: live.now });
const noisy = () =>
  new LiveEngine()
    .start(anvil({ status: ready() }), operatorPod(ready()))
    .see(logged('error', 'no heat', [3, 1]));

describe('an outage', () => {
  test('closes no finding whose evidence only seems to have stopped', () => {
    expect(noisy().wait(600).rules()).toEqual([]);
    expect(connection(noisy(), 'stale').wait(600).rules()).toEqual(['error-logs']);
  });

  test('is followed by a moment in which what was missed can arrive', () => {
    const live = new LiveEngine().start(anvil({ status: progressing(20) }));
    connection(connection(live, 'stale').wait(30), 'live');
    live.wait(SECOND / MINUTE).see(anvil({ status: ready(0) }));
    expect(live.wait(1).verdict().reported).toBe('ready');
    expect(live.changes.flatMap(({ verdict }) => verdict?.findings ?? [])).toEqual([]);
  });

  test('of one kind, at a restart, takes none of its stored resources for deleted', () => {
    const stored = new LiveEngine().start(anvil({ status: ready() })).engine.judged();
    const live = new LiveEngine(stored.map((one) => ({ ...one, openSpans: [], lastSerial: 1 })));
    const gone = () => live.changes.filter(({ goneAt }) => goneAt);
    live.see(anvilKind(true), live.coverage(ANVIL, 'failing'));
    connection(live, 'live').wait(5);
    expect(live.batches.at(-1).status.ready).toBe(true);
    expect(gone()).toEqual([]);
    live.see(live.coverage(ANVIL, 'listed'));
    expect(gone()).toHaveLength(1);
  });
});

describe("a controller's log", () => {
  const origin = originOf({ namespace: 'smithy', pod: OPERATOR_POD, container: 'manager' });
  const report = (live, fields) =>
    live.see({ type: 'log-coverage', origin, at: live.now, ...fields });

  test('that is forbidden is unchecked, and closes no finding', () => {
    const live = report(noisy(), { state: 'forbidden', why: 'no right' }).wait(600);
    expect(live.rules()).toEqual(['error-logs']);
    expect(live.verdict().unchecked).toMatchObject([{ what: 'controller logs', why: 'no right' }]);
  });

  test('that was cut down says by how much', () => {
    const live = report(noisy(), { state: 'following', why: 'a flood', dropped: 7 });
    const { status } = live.batches.flatMap(({ controllers }) => controllers).at(-1);
    expect(status.logs).toMatchObject([{ why: 'a flood', dropped: 7 }]);
  });

  test('is followed to a new leader, among more replicas than are read', () => {
    const names = ['bbbbb', 'ccccc', 'ddddd', 'fffff'].map((end) =>
      OPERATOR_POD.replace(/\w+$/, end),
    );
    const pods = names.map((name) => operatorPod(ready(), name));
    const live = new LiveEngine().start(anvil({ status: ready() }), ...pods, lease(0, names[0]));
    const followed = () =>
      live.demands.findLast(({ type }) => type === 'logs').containers.map(({ pod }) => pod);
    expect(followed()).not.toContain(names[3]);
    live.see(lease(0, names[3]));
    expect(followed()).toEqual(expect.arrayContaining([names[0], names[3]]));
  });
});
