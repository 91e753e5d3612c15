import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import { startKubelet } from '../../lab/control-plane/kubelet';
import { TestApi } from '../../lab/control-plane/test-api';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';
import { starvePool, undoPivot } from '../../lab/incidents';
import { statusWith } from '../../lab/operator';

// A real API server dates what it stores, so grace periods are cut short rather than waited out.
const SHORT = { grace: '2s' };
const RULES = { 'false-success': SHORT, 'competing-controllers': SHORT };
const auditRules = [
  { level: 'Metadata', resources: [{ group: 'metadata.example' }] },
  { level: 'Request', resources: [{ group: 'request.example' }] },
  { level: 'RequestResponse', verbs: ['create', 'update', 'patch', 'delete'] },
  { level: 'Metadata' },
];

const sites = {};
let config, live, api;

beforeAll(async () => {
  await Promise.all(
    ['bootstrap', 'management'].map(async (name) => {
      const plane = await startControlPlane({ auditRules });
      sites[name] = { plane, kubelet: await startKubelet(plane) };
    }),
  );
  api = sites.bootstrap.plane.api;
  config = path.join(sites.bootstrap.plane.folder, 'crosscheck.yaml');
  fs.writeFileSync(config, JSON.stringify({ version: 1, rules: RULES }));
});

afterAll(async () => {
  await live?.stop();
  for (const { plane, kubelet } of Object.values(sites)) {
    kubelet.stop();
    await plane.stop();
  }
});

/** All that is left of an incident: each cluster's audit log, and the logs of its controllers. */
async function scanLogs() {
  const folder = fs.mkdtempSync(path.join(sites.bootstrap.plane.folder, 'capture-'));
  for (const [name, { plane }] of Object.entries(sites)) {
    const own = path.join(folder, 'clusters', name);
    fs.cpSync(path.join(plane.folder, 'audit.log'), path.join(own, 'audit.log'));
    for (const { metadata } of await plane.api.list({ apiVersion: 'v1', kind: 'Pod' })) {
      const log = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/log?timestamps=true`;
      fs.writeFileSync(path.join(own, `${metadata.name}.log`), await plane.api.request('GET', log));
    }
  }
  const scan = new CrosscheckProcess(['scan', folder, '--json', '--config', config]);
  await scan.exited.finally(() => scan.stop());
  return JSON.parse(scan.stdout).resources;
}

const findingsOf = (resources) =>
  resources
    .flatMap(({ cluster, name, findings }) =>
      findings.map(({ rule }) => `${cluster} ${name} ${rule}`),
    )
    .sort();

it('gives the findings of the live run, for the pool and the pivot', async () => {
  const kubeconfigs = Object.entries(sites).map(([context, { plane }]) =>
    plane.kubeconfig({ context }),
  );
  live = await startCrosscheck(
    ['--config', config, '--context', 'bootstrap', '--context', 'management'],
    { env: { KUBECONFIG: kubeconfigs.join(path.delimiter) } },
  );
  await live.ready();
  await starvePool(sites.bootstrap);
  const stop = await (await undoPivot(sites, live)).copy();
  const expected = [
    'bootstrap edge competing-controllers',
    'bootstrap edge reverted-change',
    'bootstrap edge suspend-ignored',
    'bootstrap ephemeral-stuck false-success',
    'bootstrap minimal starved-pool',
    'management edge competing-controllers',
  ];
  const seenLive = async () => findingsOf((await live.get('resources')).resources);
  await expect.poll(seenLive).toEqual(expect.arrayContaining(expected));
  expect(findingsOf(await scanLogs())).toEqual(await seenLive().finally(stop));
});

it('fills in the history of a live server from before its start', async () => {
  const { plane } = sites.bootstrap;
  const log = path.join(plane.folder, 'audit.log');
  const late = await startCrosscheck(['--kubeconfig', plane.kubeconfig(), '--audit-log', log]);
  onTestFinished(() => late.stop());
  await late.ready();
  const [{ id, findings }] = (await late.get('resources?name=edge')).resources;
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'suspend-ignored' }));
  const timeline = JSON.stringify(await late.get(`resources/${id}/timeline`));
  expect(timeline).toContain('suspended');
  expect(timeline).not.toContain('admin');
  expect(JSON.stringify(await late.get(`resources/${id}/activity`))).toContain('admin patched it');
});

it('follows deletions and refused writes at every level', async () => {
  const token = await api.serviceAccountToken('default', 'powerless');
  const { url, certificate } = sites.bootstrap.plane;
  const powerless = new TestApi(url, certificate.cert, token);
  const groups = ['metadata.example', 'request.example', 'whole.example'];
  for (const group of groups) {
    const relays = await api.createCrd({ group, kind: 'Relay' });
    const finalizers = ['example.com/hold'];
    const [kept, plain, held] = await Promise.all(
      [['kept'], ['plain'], ['held', { metadata: { finalizers } }]].map((made) =>
        api.create(relays.object(...made)),
      ),
    );
    await api.patchStatus(kept, statusWith('Ready', 'True'));
    await expect(powerless.patchStatus(kept, { phase: 'Failed' })).rejects.toThrow('403');
    await api.delete(plain);
    await api.delete(held);
    await api.patch(held, { metadata: { finalizers: null } });
  }
  powerless.close();

  const left = async () =>
    (await scanLogs())
      .filter(({ kind }) => kind === 'Relay')
      .map(({ group, name, reported }) => `${group} ${name} ${reported}`)
      .sort();
  await expect.poll(left).toEqual([
    // With no bodies, nothing shows that the last patch removed a finalizer.
    'metadata.example held unknown',
    'metadata.example kept unknown',
    'request.example kept ready',
    'whole.example kept ready',
  ]);
});
