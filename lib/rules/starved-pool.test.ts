import { expect, test } from 'vitest';
import { LiveEngine } from '@/server/engine/testing/live-engine';
import { anvil, failed, GROUP, progressing, ready } from '@/server/engine/testing/observations';
import { testRule } from '@/server/engine/testing/rule-table';

const pool = anvil({
  kind: 'Rack',
  spec: { replicas: 2 },
  status: { replicas: 2, readyReplicas: 1 },
});
const member = (name, status) => anvil({ name, owner: 'Rack/north', status });
const healthy = member('a', ready());
const profiled = (kind) => ({
  clusters: [[pool, healthy, member('b', failed(45))]],
  profile: {
    match: { group: GROUP, kinds: ['Rack'] },
    pool: { size: 'spec.replicas', ready: 'status.readyReplicas', members: { group: GROUP, kind } },
  },
});

test('a member kind in another case is not asked of the cluster as a kind of its own', () => {
  const profile = { version: 1, name: 'forge', kinds: [profiled('anvil').profile] };
  const { demands } = new LiveEngine([], [profile]).start(pool);
  expect(demands).not.toContainEqual(expect.objectContaining({ kind: 'anvil' }));
});

testRule('starved-pool', {
  fires: {
    'a pool that does not count its members': [
      'Has 1 of 2',
      [anvil({ kind: 'Rack', spec: { replicas: 2 } }), healthy, member('b', failed(45))],
    ],
    'members that a profile names in another case': ['Has 1 of 2', profiled('anvil')],
    'a stuck member': [
      'Has 1 of 2 members ready and makes no more',
      [pool, healthy, member('b', progressing(45))],
    ],
    'a failed member that is not replaced': [
      'one stuck Anvil holds its place',
      [pool, healthy, member('b', failed(45))],
    ],
  },
  staysQuiet: {
    'a member that is still starting': [pool, healthy, member('b', progressing(5))],
    'a replacement on its way': [
      pool,
      healthy,
      member('b', failed(45)),
      member('c', progressing(2)),
    ],
    'children of another kind than a profile names': profiled('Hammer'),
    'a pool with a free place': [pool, healthy],
  },
});
