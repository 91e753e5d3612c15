import { expect, test } from 'vitest';
import { chooseController } from './choose-controller';

const workload = (name, rest = {}) => ({
  type: 'Deployment',
  namespace: 'ops',
  name,
  labels: {},
  serviceAccount: name,
  programs: [],
  ...rest,
});

const choose = (workloads, clues = {}) =>
  chooseController(workloads, {
    group: 'forge.example',
    kind: 'Anvil',
    plural: 'anvils',
    rights: new Map(),
    statusManagers: new Set(),
    speakers: new Set(),
    refusals: new Map(),
    leases: [],
    ...clues,
  })?.workloads.map(({ name }) => name);

const mayWriteStatus = (...names) => new Map(names.map((name) => [`ops/${name}`, 'status']));

test('rights outweigh a name', () => {
  expect(
    choose([workload('forge-operator'), workload('brain')], { rights: mayWriteStatus('brain') }),
  ).toEqual(['brain']);
});

test('the field manager decides among those that share a role', () => {
  const clues = { rights: mayWriteStatus('heat', 'quench'), statusManagers: new Set(['quench']) };
  expect(choose([workload('heat'), workload('quench')], clues)).toEqual(['quench']);
});

test('a webhook with the same rights is not the controller', () => {
  const rights = mayWriteStatus('brain', 'brain-webhook');
  expect(choose([workload('brain-webhook'), workload('brain')], { rights })).toEqual(['brain']);
});

test('a profile outweighs rights, unless it matches nothing', () => {
  const workloads = [workload('brain'), workload('hand')];
  const rights = mayWriteStatus('brain');
  expect(choose(workloads, { rights, override: { name: 'hand' } })).toEqual(['hand']);
  expect(choose(workloads, { rights, override: { name: 'absent' } })).toEqual(['brain']);
});

test("a product's label points to its operator, and not to its servers", () => {
  const labels = { 'app.kubernetes.io/part-of': 'forge' };
  expect(choose([workload('tool-operator', { labels }), workload('furnace', { labels })])).toEqual([
    'tool-operator',
  ]);
});

test('with no clue, none is chosen', () => {
  expect(
    choose([workload('billing-operator')], { statusManagers: new Set(['manager']) }),
  ).toBeUndefined();
});

test('a kind whose statuses many programs write has no one controller', () => {
  const names = ['dns', 'mail', 'disk', 'fan', 'lamp', 'door', 'bell'];
  const workloads = names.map((name) => workload(name));
  expect(choose(workloads, { statusManagers: new Set(names) })).toBeUndefined();
});
