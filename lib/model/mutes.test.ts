import { expect, test } from 'vitest';
import { muteFor } from './mutes';

const resource = { cluster: 'prod', group: 'a.io', kind: 'Pipe', namespace: null, name: 'orders' };
const now = Date.parse('2025-03-04T10:00:00Z');

test.each([
  [{}, true],
  [{ cluster: 'prod', group: 'a.io', kind: 'Pipe', name: 'orders' }, true],
  [{ kind: 'PIPE' }, true],
  [{ kind: 'pipes' }, true],
  [{ kind: 'Pipe.a.io' }, true],
  [{ kind: 'pipes.a.io' }, true],
  [{ kind: 'Pipe.b.io' }, false],
  [{ kind: 'Pip' }, false],
  [{ name: 'Orders' }, false],
  [{ namespace: '' }, true],
  [{ namespace: 'default' }, false],
  [{ group: '' }, false],
  [{ rule: 'error-logs' }, false],
  [{ expires: '2025-03-04T10:00:01Z' }, true],
  [{ expires: '2025-03-04T11:00:00+01:00' }, false],
])('a mute with %j applies: %s', (fields, applies) => {
  const mute = { rule: 'flapping', reason: 'known', ...fields };
  expect(muteFor([mute], resource, 'flapping', now)).toBe(applies ? mute : undefined);
});
