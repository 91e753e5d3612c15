import { expect, test } from 'vitest';
import { anvil, GROUP, logged, ready, secret } from '@/server/engine/testing/observations';
import { findingsIn } from '@/server/engine/testing/rule-table';

const lacksSecret = (name = 'bellows') => [
  anvil({ spec: { secretRef: { name } }, status: ready() }),
  secret('tongs'),
  logged('error', 'cannot read hunter2', [5, 3, 1]),
];

test('the most specific rule leads, and its symptoms point to it', () => {
  expect(findingsIn(lacksSecret()).map(({ rule, causedBy }) => [rule, causedBy])).toEqual([
    ['missing-reference', undefined],
    ['error-logs', 'missing-reference'],
  ]);
});

test('a warning becomes critical where another finding shows that it does harm', () => {
  const severityIn = (scene) => findingsIn(scene)[0].severity;
  const [whileReady, ...rest] = lacksSecret();
  const silent = [anvil({ spec: whileReady.object.spec }), ...rest];
  expect(severityIn([whileReady, rest[0]])).toBe('critical');
  expect(severityIn(silent.slice(0, 2))).toBe('warning');
  expect(severityIn(silent)).toBe('critical');
  const rules = { 'missing-reference': { severity: 'warning' } };
  expect(severityIn({ clusters: [silent], profile: { match: { group: GROUP }, rules } })).toBe(
    'warning',
  );
});

test('a profile changes severity and grace, and switches a rule off', () => {
  const under = (rules) =>
    findingsIn({ clusters: [lacksSecret()], profile: { match: { group: GROUP }, rules } });
  expect(
    under({ 'missing-reference': { enabled: false }, 'error-logs': { severity: 'info' } }),
  ).toMatchObject([{ rule: 'error-logs', severity: 'info' }]);
  expect(under({ 'error-logs': { grace: '10m' } })).toMatchObject([{ rule: 'missing-reference' }]);
});

test('log text is only in evidence that names the right to it', () => {
  const { evidence, ...rest } = findingsIn(lacksSecret())[1];
  expect(JSON.stringify(rest)).not.toContain('hunter2');
  expect(evidence.filter(({ text }) => text.includes('hunter2'))).toMatchObject([
    { needs: { kind: 'Pod/log', namespace: 'smithy' } },
  ]);
});

test('a name stays one word in the confirming command', () => {
  const scene = [
    anvil({
      namespace: "a'; reboot #",
      status: { ...ready(), observedGeneration: 1 },
      generation: 2,
    }),
  ];
  expect(findingsIn(scene)[0].command).toContain(`-n 'a'\\''; reboot #' get anvils.${GROUP} north`);
});
