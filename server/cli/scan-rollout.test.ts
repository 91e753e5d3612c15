import { expect, it } from 'vitest';
import { keyOf } from '@/lib/model/kube';
import { HOUR, SECOND } from '@/lib/model/time';
import { ProfileSet } from '@/lib/profiles/profile-set';
import { Rollout } from './scan-rollout';

const START = Date.UTC(2025, 2, 4);

it.each([
  ['an old resource that never had a status', HOUR, undefined, false],
  ['a new resource with no status yet', SECOND, undefined, true],
  ['a status that cannot be read', HOUR, { mood: 'blue' }, true],
])('knows whether to wait for %s', (_, age, status, waits) => {
  const object = { apiVersion: 'example.com/v1', kind: 'Relay', metadata: { name: 'a' }, status };
  const rollout = new Rollout(new ProfileSet([]), START);
  rollout.observe([{ type: 'object', object }]);
  const verdict = { reported: 'unknown' };
  const resource = { id: 'a', key: keyOf(object), createdAt: START - age, verdict };
  expect(rollout.unsettledAmong([resource])).toEqual(waits ? ['a'] : []);
});
