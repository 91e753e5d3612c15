import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { findProgram } from '@/e2e/lab/control-plane/find-program';
import { freePort } from '@/e2e/lab/control-plane/ports';
import { CrosscheckProcess } from '@/e2e/lab/crosscheck-process';

let cluster, relays, settings;

beforeAll(async () => {
  cluster = await startControlPlane({ audit: true });
  relays = await cluster.api.createCrd({ group: 'example.com', kind: 'Relay' });
  settings = await cluster.api.createCrd({ group: 'example.com', kind: 'Setting', status: false });
});
afterAll(() => cluster?.stop());

function start(args, kubeconfig = cluster.kubeconfig()) {
  const crosscheck = new CrosscheckProcess(['scan', '--kubeconfig', kubeconfig, ...args]);
  onTestFinished(() => crosscheck.stop());
  return crosscheck;
}

async function scan(args, kubeconfig) {
  const crosscheck = start(args, kubeconfig);
  return { code: await crosscheck.exited, stdout: crosscheck.stdout, stderr: crosscheck.stderr };
}

const readyAt = (observedGeneration) => ({
  observedGeneration,
  conditions: [{ type: 'Ready', status: 'True' }],
});

async function readyRelay(namespace, name, spec) {
  await cluster.api.createNamespace(namespace);
  const relay = await cluster.api.create(relays.object(name, { spec }, namespace));
  return cluster.api.patchStatus(relay, readyAt(1));
}

const rulesByName = (stdout) =>
  Object.fromEntries(
    JSON.parse(stdout).resources.map(({ name, findings }) => [
      name,
      findings.map(({ rule }) => rule),
    ]),
  );

// Each of these waits for a refusal to be confirmed, so they wait together.
it.concurrent.for([
  [
    ['explain', 'setting/closed'],
    /not among what could be read[^]+settings.example.com .+forbidden/,
  ],
  [['scan', '--wait', '2m'], /settings.example.com .+forbidden[^]+--exclude/],
  [['scan', '--fail-on', 'unchecked'], /settings.example.com .+forbidden[^]+--exclude/],
])('does not vouch for a kind that is forbidden: %j', async ([args, why], test) => {
  const user = cluster.newUser();
  await readyRelay(user, 'open', {});
  await cluster.api.create(settings.object('closed', {}, user));
  const rule = { apiGroups: ['example.com'], resources: ['relays'], verbs: ['list', 'watch'] };
  await cluster.api.grant(user, [rule], user);
  const flags = ['-n', user, '--kubeconfig', cluster.kubeconfig({ user })];
  const crosscheck = new CrosscheckProcess([...args, ...flags]);
  test.onTestFinished(() => crosscheck.stop());
  expect(await crosscheck.exited).toBe(2);
  expect(crosscheck.stderr).toMatch(why);
});

it("finds the same in a live cluster as in kubectl's dump and description of it", async () => {
  await readyRelay('orders', 'lying', { secretRef: { name: 'absent' } });
  await readyRelay('orders', 'honest', { secretRef: { name: 'present' } });
  await cluster.api.create({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'orders', name: 'present' },
    stringData: { uri: 'x' },
  });
  const expected = { lying: ['missing-reference'], honest: [] };

  const live = await scan(['-n', 'orders', '--json']);
  expect(rulesByName(live.stdout)).toEqual(expected);
  expect(live.code).toBe(1);

  const kubectl = await findProgram('kubectl');
  const shared = [
    'relays,secrets',
    '-n',
    'orders',
    '--kubeconfig',
    cluster.kubeconfig(),
    '--cache-dir',
    cluster.folder,
  ];
  for (const command of [['get', '-o', 'yaml'], ['get', '-o', 'json'], ['describe']]) {
    const file = path.join(cluster.folder, 'dump');
    writeFileSync(file, execFileSync(kubectl, [...command, ...shared]));
    expect(rulesByName((await scan([file, '--json'])).stdout)).toEqual(expected);
  }
});

it('waits until a deploy is ready for its new spec', async () => {
  const relay = await readyRelay('deploy', 'relay', { size: 1 });
  await cluster.api.create(settings.object('never-has-a-status', {}, 'deploy'));
  await cluster.api.patch(relay, { spec: { size: 2 } });

  const early = await scan(['-n', 'deploy', '--wait', '8s']);
  expect(early.stdout).toMatch(
    /Not ready in time\n {2}Relay deploy\/relay {2}its status is about an older spec\n\n/,
  );
  expect(early.code).toBe(1);

  const user = cluster.newUser();
  await cluster.api.grant(user, [
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] },
  ]);
  const waiting = start(['-n', 'deploy', '--wait', '2m'], cluster.kubeconfig({ user }));
  const isItsWatch = (entry) =>
    entry.user.username === user && entry.verb === 'watch' && entry.requestURI.includes('relays');
  await expect.poll(() => cluster.auditLog().some(isItsWatch)).toBe(true);
  await cluster.api.patchStatus(relay, readyAt(2));
  expect(await waiting.exited).toBe(0);
});

it('waits neither for a resource that was paused on purpose, nor for configuration', async () => {
  await readyRelay('paused', 'relay', { suspend: true });
  await cluster.api.create(settings.object('colours', {}, 'paused'));
  const { code, stdout } = await scan(['-n', 'paused', '--wait', '20s']);
  expect(stdout).toContain('(1 suspended, 1 configuration)');
  expect(code).toBe(0);
});

it('does not pass while a contradiction is in its grace period', async () => {
  const relay = await readyRelay('graced', 'relay', {});
  const lastTransitionTime = new Date().toISOString();
  const conditions = ['Ready', 'Error'].map((type) => ({
    type,
    status: 'True',
    lastTransitionTime,
  }));
  await cluster.api.patchStatus(relay, { conditions });
  const { code, stdout } = await scan(['-n', 'graced', '--wait', '5s']);
  expect(stdout).toMatch(/Pending.*\n {2}Relay graced\/relay .*conflicting-conditions, due in \dm/);
  expect(code).toBe(1);
});

it.each([[[]], [['--wait', '2m']]])(
  'exits 2 for a selection that matches nothing, with %j',
  async (flags) => {
    const { code, stderr } = await scan(['--select', 'nothing.example', ...flags]);
    expect(stderr).toContain('no resource matches --select nothing.example');
    expect(code).toBe(2);
  },
);

it('exits 2 and says why when the cluster cannot be reached', async () => {
  const kubeconfig = cluster.kubeconfig({ server: `https://127.0.0.1:${await freePort()}` });
  const { code, stdout, stderr } = await scan(['--json'], kubeconfig);
  expect(stderr).toMatch(/cluster \S+ cannot be read: .*refused/i);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
});
