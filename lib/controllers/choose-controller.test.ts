import { expect, test } from 'vitest';
import { chooseController } from './choose-controller';

const candidate = (name, { workload, ...rest } = {}) => ({
  workload: {
    type: 'Deployment',
    namespace: 'ops',
    name,
    labels: {},
    serviceAccount: name,
    programs: [],
    ...workload,
  },
  fit: 'none',
  hasKnownRoles: false,
  leases: [],
  isAlone: false,
  ...rest,
});
const permitted = (name, workload) => candidate(name, { fit: 'status', workload });

const choice = (candidates, clues = {}) =>
  chooseController(candidates, {
    group: 'forge.example',
    kind: 'Anvil',
    plural: 'anvils',
    statusManagers: new Set(),
    permittedAccounts: candidates.filter(({ fit }) => fit === 'status').length,
    ...clues,
  });
const choose = (...given) => choice(...given)?.workloads.map(({ name }) => name);
const writtenBy = (...managers) => ({ statusManagers: new Set(managers) });

test('a controller may be named after the product in the name of the kind', () => {
  const candidates = [candidate('bellows-controller-manager'), candidate('mill-operator')];
  expect(choose(candidates, { kind: 'BellowsCluster' })).toEqual(['bellows-controller-manager']);
});

test('a provider is named after its group, before the hash of its revision', () => {
  const candidates = [
    candidate('provider-forge-4cb739bb6410'),
    candidate('provider-mill-5c6f5b72ad4f'),
  ];
  expect(choose(candidates, { group: 'heat.forge.example' })).toEqual([
    'provider-forge-4cb739bb6410',
  ]);
});

test('a permission outweighs a name', () => {
  expect(choose([candidate('forge-operator'), permitted('brain')])).toEqual(['brain']);
});

test('the field manager decides among those that share a role', () => {
  expect(choose([permitted('heat'), permitted('quench')], writtenBy('quench'))).toEqual(['quench']);
});

test('a neighbour with the same service account and image is not the controller', () => {
  const shared = { serviceAccount: 'brain', programs: ['brain'] };
  const both = [permitted('brain-plugin', shared), permitted('brain', shared)];
  expect(choose(both, writtenBy('brain'))).toEqual(['brain']);
});

test('a webhook with the same permissions is not the controller', () => {
  const shared = { serviceAccount: 'brain', programs: ['brain'] };
  const both = [permitted('brain-webhook', shared), permitted('brain', shared)];
  expect(choose(both, { permittedAccounts: 1 })).toEqual(['brain']);
});

test('two programs with the same permission and nothing more leave it open', () => {
  expect(choose([permitted('heat'), permitted('quench')])).toBeUndefined();
});

test('an installer is not chosen while another permitted account is out of sight', () => {
  expect(choose([permitted('installer')], { permittedAccounts: 2 })).toBeUndefined();
});

test('a second installation of the same program is chosen too', () => {
  const programs = ['brain'];
  expect(
    choose([permitted('brain', { programs }), permitted('old-brain', { programs })]),
  ).toHaveLength(2);
});

test('a profile outweighs permissions, unless it matches nothing', () => {
  const candidates = [permitted('brain'), candidate('hand')];
  expect(choose(candidates, { override: { name: 'hand' } })).toEqual(['hand']);
  expect(choose(candidates, { override: { name: 'absent' } })).toEqual(['brain']);
});

test("a profile's labels do not hide a second installation that has others", () => {
  const running = (name, workload) =>
    candidate(name, { log: 'works', workload: { programs: ['forge'], ...workload } });
  const candidates = [
    running('forge', { labels: { app: 'forge' } }),
    running('forge-ui'),
    running('old', { namespace: 'attic' }),
  ];
  expect(choose(candidates, { override: { labels: { app: 'forge' } } })).toEqual(['forge', 'old']);
});

test('a name alone is a guess, which a second sign confirms', () => {
  expect(choice([candidate('anvil-operator')]).basis).toBe('guessed');
  expect(choice([candidate('anvil-operator', { log: 'works' })]).basis).toBe('learned');
});

test.each([
  ['a name that only sounds like a controller', candidate('billing-operator')],
  ['a log that only mentions the resources', candidate('backup-operator', { log: 'mentions' })],
  ['a log of something that is no controller', candidate('etcd', { log: 'works' })],
  [
    'a log of something that may not write the kind',
    candidate('audit-operator', { log: 'works', hasKnownRoles: true }),
  ],
  [
    'what the operator runs, under its name',
    candidate('forge', { workload: { ownerGroup: 'forge.example' } }),
  ],
  ["another of the vendor's controllers", candidate('forge-billing-controller-manager')],
])('%s is not enough', (_, only) => {
  expect(choose([only], writtenBy('manager'))).toBeUndefined();
});

test('a kind whose statuses many programs write has no one controller', () => {
  const names = ['dns', 'mail', 'disk', 'fan', 'lamp', 'door', 'bell'];
  expect(
    choose(
      names.map((name) => candidate(name)),
      writtenBy(...names),
    ),
  ).toBeUndefined();
});
