import { describe, expect, test } from 'vitest';
import { keyOf, keyText } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { ANVIL, LiveEngine } from './testing/live-engine';
import {
  anvil,
  GROUP,
  lease,
  logged,
  NOW,
  OPERATOR_POD,
  operatorPod,
  permission,
  progressing,
  ready,
  secret,
} from './testing/observations';

const SECRET = { group: '', kind: 'Secret' };
const user = (name = 'north', status = ready()) =>
  anvil({ name, spec: { secretRef: { name: 'bellows' } }, status });
const gets = (live) => live.demands.filter(({ type }) => type === 'object');

describe('references', () => {
  test('a finding opens when the Secret goes, and closes as fixed when it is back', () => {
    const bellows = secret('bellows');
    const live = new LiveEngine().start(user(), bellows);
    expect(live.rules()).toEqual([]);
    expect(live.wait(1).delete(bellows).verdict().findings).toMatchObject([
      { rule: 'missing-reference', since: NOW + MINUTE },
    ]);
    expect(live.see(secret('bellows')).rules()).toEqual([]);
    expect(live.changes.flatMap(({ closed }) => closed)).toMatchObject([{ resolution: 'fixed' }]);
  });

  test('one GET serves all who name a target', () => {
    const live = new LiveEngine().start(user('north'), user('south'), user('west'));
    expect(live.rules('west')).toEqual(['missing-reference']);
    expect(gets(live)).toHaveLength(1);
  });

  test('a Secret whose watch lags behind is not missing', () => {
    const live = new LiveEngine().start();
    const late = secret('bellows');
    live.objects.set(keyText(keyOf(late.object)), late);
    live.see(user());
    expect(live.changes.flatMap(({ verdict }) => verdict?.findings ?? [])).toEqual([]);
    expect(live.verdict().links).toMatchObject([{ presence: 'present' }]);
  });

  test('forbidden is unchecked, and rights granted later are picked up', () => {
    const live = new LiveEngine();
    live.forbidden.add('Secret');
    expect(live.start(user()).verdict()).toMatchObject({ findings: [] });
    expect(live.verdict().unchecked).toContainEqual({
      what: 'Secret smithy/bellows',
      why: 'Secret is forbidden',
    });
    expect(live.see(live.coverage(SECRET, 'listed', 'smithy')).rules()).toEqual([
      'missing-reference',
    ]);
  });

  test('an open finding stays while its evidence cannot be seen', () => {
    const live = new LiveEngine().start(user());
    expect(live.see(live.coverage(SECRET, 'forbidden', 'smithy')).rules()).toEqual([
      'missing-reference',
    ]);
  });
});

describe('time', () => {
  test('a grace period runs out with no observation, and nothing is judged meanwhile', () => {
    const live = new LiveEngine().start(anvil({ status: progressing(20) }));
    expect(live.engine.nextDeadline()).toBe(NOW + 10 * MINUTE);
    expect(live.wait(9).rules()).toEqual([]);
    expect(live.wait(1).rules()).toEqual(['stuck-progress']);
  });

  test('nothing opens while the source is stale, and the outage is a gap', () => {
    const live = new LiveEngine().start(anvil({ status: progressing(20) }));
    live.see({ type: 'connection', state: 'stale', at: NOW, why: 'no answer' });
    expect(live.wait(30).rules()).toEqual([]);
    live.see({ type: 'connection', state: 'live', at: live.now });
    expect(live.wait(1).rules()).toEqual(['stuck-progress']);
    expect(live.batches.flatMap(({ gaps }) => gaps).at(-1)).toEqual({
      from: NOW,
      to: NOW + 30 * MINUTE,
      why: 'no answer',
    });
  });

  test('a watch that could not be resumed is a gap of its kind', () => {
    const live = new LiveEngine().start(anvil({ status: ready() }));
    const missed = { type: 'gap', from: NOW - MINUTE, to: NOW };
    live.see({ ...missed, ...ANVIL }, { ...missed, ...SECRET });
    expect(live.batches.flatMap(({ gaps }) => gaps)).toMatchObject([
      { kind: ANVIL, from: NOW - MINUTE, to: NOW },
    ]);
  });

  test('nothing opens on a kind that cannot be read', () => {
    const live = new LiveEngine().start(anvil({ status: progressing(20) }));
    expect(live.see(live.coverage(ANVIL, 'failing')).wait(30).rules()).toEqual([]);
    expect(live.see(live.coverage(ANVIL, 'listed')).rules()).toEqual(['stuck-progress']);
  });
});

describe('lives', () => {
  test('the same name with a new uid is a new resource, and the old findings are unobserved', () => {
    const live = new LiveEngine().start(user());
    live.see(anvil({ status: ready(), metadata: { uid: 'second-life' }, watched: 0 }));
    const gone = live.changes.find(({ goneAt }) => goneAt);
    expect(gone.closed).toMatchObject([{ rule: 'missing-reference', resolution: 'unobserved' }]);
    expect(live.engine.judged().map(({ id }) => id)).toEqual([
      expect.not.stringContaining(gone.id),
    ]);
  });

  test('after a restart, a finding keeps its start, and what was deleted meanwhile is gone', () => {
    const north = user();
    const before = new LiveEngine().start(north, user('south'));
    const recalled = before.engine.judged().map(({ id, key, uid, verdict }) => ({
      id,
      key,
      uid,
      verdict,
      openSpans: [],
      lastSerial: 9,
      resourceVersion: north.object.metadata.resourceVersion,
    }));
    const after = new LiveEngine(recalled);
    after.now += 60 * MINUTE;
    expect(after.start(north).verdict().findings).toMatchObject([{ since: NOW }]);
    expect(after.changes.flatMap(({ revisions }) => revisions)).toEqual([]);
    expect(after.changes.filter(({ goneAt }) => goneAt).map(({ key }) => key.name)).toEqual([
      'south',
    ]);
  });
});

describe('controllers', () => {
  const unnamedPod = () =>
    anvil({
      kind: 'Pod',
      apiVersion: 'v1',
      name: 'brain-0',
      status: ready(),
      spec: {
        serviceAccountName: 'forge',
        containers: [{ name: 'main' }, { name: 'kube-rbac-proxy' }],
      },
    });
  const followed = (live) => live.demands.findLast(({ type }) => type === 'logs')?.containers;

  test('the right to update the status leads to the pod, whose errors become a finding and then clear', () => {
    const live = new LiveEngine().start(
      anvil({ status: ready() }),
      ...permission([GROUP], ['anvils/status']),
      unnamedPod(),
    );
    expect(followed(live)).toEqual([
      { namespace: 'smithy', pod: 'brain-0', container: 'main', restarts: 0 },
    ]);
    expect(live.see(logged('error', 'no heat', [3, 1], { pod: 'brain-0' })).rules()).toEqual([
      'error-logs',
    ]);
    expect(
      live.see(logged('info', 'Successfully reconciled', [0], { pod: 'brain-0' })).rules(),
    ).toEqual([]);
  });

  test('a large cluster has its pods watched only where the rights point', () => {
    const applications = Array.from({ length: 150 }, (_, index) =>
      anvil({ kind: 'Deployment', apiVersion: 'apps/v1', name: `shop-${index}` }),
    );
    const live = new LiveEngine().start(
      anvil({ status: ready() }),
      ...applications,
      ...permission([GROUP], ['anvils/status']),
    );
    expect(live.demands.filter(({ kind }) => kind === 'Pod')).toMatchObject([
      { namespace: 'smithy' },
    ]);
    expect(followed(live.see(unnamedPod()))).toMatchObject([{ pod: 'brain-0' }]);
  });

  test('a right to everything identifies nobody', () => {
    const live = new LiveEngine().start(
      anvil({ status: ready() }),
      ...permission(['*'], ['*']),
      unnamedPod(),
    );
    expect(followed(live)).toBeUndefined();
    expect(live.verdict().unchecked).toEqual([
      { what: 'controller logs', why: 'its controller was not found' },
    ]);
  });

  test('a Lease that is no longer renewed is noticed by the clock alone', () => {
    const live = new LiveEngine().start(anvil({ status: ready() }), operatorPod(ready()), lease(0));
    expect(live.wait(1).rules()).toEqual([]);
    expect(live.wait(2).rules()).toEqual(['controller-down']);
    expect(live.see(lease(-3)).rules()).toEqual([]);
  });

  test('a line about the first of a kind is not lost while its controller is chosen', () => {
    const live = new LiveEngine().start(anvil({ status: ready() }), operatorPod(ready()));
    const about = { controllerKind: 'Hammer', namespace: 'smithy', name: 'sledge' };
    live.see(
      anvil({ kind: 'Hammer', name: 'sledge', age: 0, watched: 0 }),
      logged('error', 'no handle', [0], { about }),
    );
    const ofHammer = live.changes.filter(({ key }) => key.kind === 'Hammer');
    expect(ofHammer.flatMap(({ activity }) => activity)).toMatchObject([{ level: 'error' }]);
  });

  test('a line that overtakes its resource is not lost', () => {
    const live = new LiveEngine().start(
      anvil({ name: 'south', status: ready() }),
      operatorPod(ready()),
    );
    live
      .see(logged('error', 'no heat', [0], { pod: OPERATOR_POD }))
      .see(anvil({ age: 0, watched: 0 }));
    expect(live.changes.flatMap(({ activity }) => activity)).toMatchObject([
      { level: 'error', count: 1 },
    ]);
  });
});
