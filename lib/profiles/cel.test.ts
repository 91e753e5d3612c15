import { expect, test } from 'vitest';
import { readStatus } from '@/lib/status/read-status';
import { evaluatorFor, faultIn } from './cel';

const loom = (status, spec = { replicas: 2 }) => ({
  apiVersion: 'mill.example/v1',
  kind: 'Loom',
  metadata: { name: 'a', generation: 3 },
  spec,
  status,
});
const ready = (status, reason?) => ({
  conditions: [{ type: 'Ready', status, reason, observedGeneration: 3 }],
});
const withReady = (status) =>
  `status.conditions.filter(e, e.type == 'Ready').all(e, e.observedGeneration == metadata.generation && e.status == '${status}')`;

test.each([
  [withReady('True'), true],
  ['status.?replicas.orValue(0) + 2 == spec.replicas', true],
  ['has(status.?link.up)', false],
  ["kind.matches('(?i)^LOOM$')", true],
  ["'a.all(b'.size() == 7", true],
  ['spec.all(key, spec[key] > 1.5)', true],
  ['self.spec.replicas == 2 && !has(self.summary)', true],
  ['has(status.link) && status.link.up', false],
  ["status.?conditions.orValue([]).exists(c, c.?reason.orValue('') == '')", true],
  ['status.link.up', { error: 'No such key: link' }],
  ['spec.replicas', { error: 'it gave neither true nor false' }],
])('%s gives %j', (expression, expected) => {
  expect(faultIn(expression)).toBeUndefined();
  expect(evaluatorFor(loom(ready('True')))(expression)).toEqual(expected);
});

test.each(['status.phase ==', "1 + 'a' == 2", 'status.purr()', "'Ready'"])(
  '%s is refused',
  (expression) => {
    expect(faultIn(expression)).toMatch(/^.+$/);
  },
);

test.each([
  ["stauts.phase == 'Up'", 'stauts'],
  ['has(stauts.phase)', 'stauts'],
  ["stauts.?phase.orValue('') == 'Up'", 'stauts'],
  ["status.conditions.exists(c, e.type == 'Ready')", 'e'],
  ['status.phase == Ready', 'Ready'],
])('%s is refused for its unknown variable', (expression, name) => {
  expect(faultIn(expression)).toContain(`Unknown variable: ${name}. The variables are`);
});

test('nested loops run out of budget, and the next expression has a new one', () => {
  const evaluate = evaluatorFor(loom({ items: Array.from({ length: 5000 }, (_, index) => index) }));
  expect(
    evaluate('status.items.all(a, status.items.all(b, status.items.all(c, a + b + c >= 0)))'),
  ).toEqual({
    error: 'it goes through more than 20000 items',
  });
  expect(evaluate('status.items.all(a, a >= 0)')).toBe(true);
});

test('a pattern that would backtrack for ever comes to an end', () => {
  expect(
    evaluatorFor(loom({ message: `${'a'.repeat(200)}!` }))("status.message.matches('^(a+)+$')"),
  ).toBe(false);
});

const healthCheckExprs = {
  inProgress: 'has(status.busy)',
  failed: withReady('False'),
  current: withReady('True'),
};

test.each([
  [
    ready('True'),
    { state: 'ready', claim: { text: 'Ready=True', grounds: { basis: 'declared' } } },
  ],
  [ready('False', 'Jam'), { state: 'failed', claim: { reason: 'Jam' } }],
  [ready('False', 'Creating'), { state: 'failed', claim: { text: 'a status that is failed' } }],
  [{ ...ready('False'), busy: true }, { state: 'progressing' }],
  [ready('Unknown'), { state: 'progressing' }],
  [
    { phase: 'Ready' },
    { state: 'unknown', claim: { message: expect.stringContaining('No such key: conditions') } },
  ],
  [undefined, { state: 'unknown', hasStatus: false }],
])('by expressions, %j is %j', (status, expected) => {
  expect(readStatus(loom(status), { status: { healthCheckExprs } })).toMatchObject(expected);
});

test.each([
  [{ ...ready('True'), lag: 1 }, []],
  [{ ...ready('True'), lag: 99 }, [{ text: 'too much lag', basis: 'declared' }]],
  [{ ...ready('False'), lag: 99 }, []],
  [ready('True'), [{ basis: 'guessed', message: 'status.lag < 60: No such key: lag' }]],
])('a check on %j gives %j', (status, expected) => {
  const checks = [{ rule: 'status.lag < 60', message: 'too much lag' }];
  expect(readStatus(loom(status), { checks }).contradictions).toMatchObject(expected);
});
