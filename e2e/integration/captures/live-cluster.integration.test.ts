import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import { findProgram } from '../../lab/control-plane/find-program';
import { startKubelet } from '../../lab/control-plane/kubelet';
import { eventManifest } from '../../lab/control-plane/manifests';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';
import { installOperator, repeatedly, statusWith } from '../../lab/operator';
import { ROUTES } from '@/server/web/api/routes';
import { upload } from '../../lab/sample-captures';
import { shownBy } from './shown';

const CANARY = `canary${randomUUID().replaceAll('-', '')}`;
const ENCODED = Buffer.from(CANARY).toString('base64');
const FINDINGS = {
  flaps: ['flapping'],
  honest: [],
  lies: ['missing-reference'],
  noisy: ['error-logs'],
  well: [],
};

let plane, kubelet, crosscheck, dataDir, config, kubeconfig;

const file = (name, text) => {
  const location = path.join(plane.folder, name);
  if (text !== undefined) writeFileSync(location, text);
  return location;
};
const byName = (resources, pick) =>
  Object.fromEntries(resources.map((resource) => [resource.name, pick(resource)]));
const rulesOf = (resources) =>
  byName(resources, ({ findings }) => findings.map(({ rule }) => rule));
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });
const live = async () => (await crosscheck.get('resources?cluster=lab')).resources;

async function kubectl(...args) {
  const flags = ['--kubeconfig', kubeconfig, '--cache-dir', file('cache')];
  return (await promisify(execFile)(await findProgram('kubectl'), [...flags, ...args])).stdout;
}

async function run(...args) {
  const command = new CrosscheckProcess(args);
  const code = await command.exited;
  await command.stop();
  return { code, stdout: command.stdout, stderr: command.stderr };
}

async function playOperator() {
  const { api } = plane;
  const options = { name: 'relays', group: 'relays.test', kinds: ['Relay'] };
  const operator = await installOperator({ plane, kubelet }, options);
  const ready = () => statusWith('Ready', 'True');
  const failed = () => statusWith('Ready', 'False', { reason: 'Failed', message: 'no broker' });
  async function relay(name, secret, status) {
    const manifest = operator.kinds.Relay.object(name, { spec: { secretRef: { name: secret } } });
    return api.patchStatus(await api.create(manifest), status);
  }
  await relay('well', 'uri', ready());
  await relay('lies', 'gone', ready());
  const honest = await relay('honest', 'uri', failed());
  const flaps = await relay('flaps', 'uri', ready());
  const noisy = await relay('noisy', 'uri', ready());
  await eventually(async () => expect(await live()).toHaveLength(5));

  await api.create(eventManifest(honest, { reason: 'Refused', message: `password=${CANARY}` }));
  for (let trip = 0; trip < 6; trip++) {
    const [status, state] = trip % 2 ? [ready(), 'ready'] : [failed(), 'failed'];
    await api.patchStatus(flaps, status);
    await eventually(async () =>
      expect(byName(await live(), (one) => one.reported).flaps).toBe(state),
    );
  }
  const stop = repeatedly(() => {
    operator.logAbout(noisy, 'error', `cannot dial amqp://app:${CANARY}@broker`);
    operator.log('error', 'cannot sign in', { password: CANARY });
  });
  await eventually(async () => expect(rulesOf(await live())).toEqual(FINDINGS)).finally(stop);

  // Lines arrive in order, so once this one is stored nothing more will change.
  operator.logAbout(noisy, 'error', 'the last line');
  const { id } = (await live()).find(({ name }) => name === 'noisy');
  const activity = async () => JSON.stringify(await crosscheck.get(`resources/${id}/activity`));
  await eventually(async () => expect(await activity()).toContain('the last line'));
}

beforeAll(async () => {
  plane = await startControlPlane();
  kubelet = await startKubelet(plane);
  kubeconfig = plane.kubeconfig();
  const metadata = { name: 'uri', namespace: 'default' };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { uri: CANARY } };
  await kubectl('apply', '--validate=false', '-f', file('secret.json', JSON.stringify(secret)));

  const rules = { 'error-logs': { grace: '2s' }, 'missing-reference': { grace: '0' } };
  config = file('crosscheck.yaml', JSON.stringify({ version: 1, rules }));
  dataDir = file('data');
  crosscheck = await startCrosscheck([
    ...['--kubeconfig', kubeconfig, '--cluster-name', 'lab', '--config', config],
    ...['--data-dir', dataDir, '--log-level', 'debug'],
  ]);
  await crosscheck.ready();
  await playOperator();
});

afterAll(async () => {
  await crosscheck?.stop();
  kubelet?.stop();
  await plane?.stop();
});

it('exports, while it serves, a file that scan and open show as the cluster was', async () => {
  const saved = file('lab.jsonl.gz');
  const stored = await shownBy(crosscheck, 'cluster=lab');
  expect(await run('export', '--data-dir', dataDir, '-o', saved)).toMatchObject({ code: 0 });

  const scan = await run('scan', saved, '--json');
  const findingsOf = (resources) => byName(resources, ({ findings }) => findings);
  expect(scan.code).toBe(1);
  expect(findingsOf(JSON.parse(scan.stdout).resources)).toEqual(
    findingsOf(stored.map(({ resource }) => resource)),
  );

  const opened = await startCrosscheck(['open', saved]);
  onTestFinished(() => opened.stop());
  expect(await shownBy(opened)).toEqual(stored);
});

it('exports one resource, and writes no file where nothing matches', async () => {
  const one = await run('export', 'relay/lies', '-n', 'default', '--data-dir', dataDir);
  const records = one.stdout.trimEnd().split('\n').map(JSON.parse);
  expect(records.filter(({ type }) => type === 'resource')).toMatchObject([
    { key: { name: 'lies' } },
  ]);

  const none = await run('export', '-n', 'other', '--data-dir', dataDir, '-o', file('none'));
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining('no stored resource') });
  const nowhere = await run('export', '--data-dir', file('none'));
  expect(nowhere).toMatchObject({ code: 2, stderr: expect.stringContaining('no history') });
  expect(existsSync(file('none'))).toBe(false);
});

it("finds in kubectl's dump what needs no history, and lists the rest as unchecked", async () => {
  const dump = file('dump.yaml', await kubectl('get', 'relays,secrets,events', '-A', '-o', 'yaml'));
  const { resources } = JSON.parse((await run('scan', dump, '--json', '--config', config)).stdout);
  expect(rulesOf(resources)).toEqual({ ...FINDINGS, flaps: [], noisy: [] });

  const verdicts = (list) => byName(list, ({ reported, claim }) => [reported, claim.text]);
  const targets = (list) => byName(list, ({ findings }) => findings[0]?.target);
  expect(verdicts(resources)).toEqual(verdicts(await live()));
  expect(targets(resources).lies).toBe(targets(await live()).lies);
  const unchecked = byName(resources, ({ unchecked }) => unchecked.map(({ what }) => what));
  expect(unchecked.flaps).toContainEqual(expect.stringContaining('flapping'));
  expect(unchecked.noisy).toContain('controller logs');
});

it('keeps an upload of the same name out of the live cluster', async () => {
  const before = await live();
  const secret = 'apiVersion: v1\nkind: Secret\nmetadata: { name: gone, namespace: default }\n';
  const relays = await kubectl('get', 'relays', '-o', 'yaml');
  const response = await upload(crosscheck, 'lab', `${relays}---\n${secret}`);
  const [{ key }] = (await response.json()).sources;
  onTestFinished(() => crosscheck.send('DELETE', `sources/${key}`));

  expect(rulesOf((await crosscheck.get(`resources?source=${key}`)).resources).lies).toEqual([]);
  expect(rulesOf(await live())).toEqual(FINDINGS);
  expect((await crosscheck.get(`resources/${before[0].id}`)).twins).toEqual([]);
});

it('keeps a planted value out of the database, the API, the export and its own log', async () => {
  const dump = await kubectl('get', 'relays,secrets,events', '-A', '-o', 'yaml');
  const logs = await kubectl('logs', '-n', 'relays', 'relays-0', '--timestamps');
  expect(dump).toContain(`uri: ${ENCODED}`);
  expect(dump).toMatch(new RegExp(`last-applied-configuration: .*\\n.*${CANARY}`));
  expect(logs).toContain(CANARY);
  expect((await upload(crosscheck, 'dump.txt', `${dump}\n${logs}`)).status).toBe(201);

  const { resources } = await crosscheck.get('resources');
  const { controllers } = await crosscheck.get('controllers');
  const snapshot = await crosscheck.send('POST', 'snapshots', {
    subject: { type: 'view', filter: {} },
  });
  const { problems } = await crosscheck.get('inbox');
  const things = { resources, controllers, problems, snapshots: [await snapshot.json()] };
  const urls = ROUTES.filter(
    ({ method, path }) => method === 'GET' && !/stream|links$|^\/c\//.test(path),
  )
    .map((route) => route.path)
    .flatMap((url) =>
      url.includes('{id}')
        ? things[url.split('/')[3]].map(({ id }) => url.replace('{id}', id))
        : url,
    );
  const places = { export: (await run('export', '--data-dir', dataDir)).stdout };
  for (const url of [...urls, ...resources.map(({ id }) => `/r/${id}`)]) {
    const response = await fetch(crosscheck.url + url);
    expect(response.status, url).toBe(200);
    places[url] = await response.text();
  }
  for (const entry of readdirSync(dataDir, { withFileTypes: true }).filter((one) => one.isFile())) {
    places[entry.name] = readFileSync(path.join(dataDir, entry.name), 'latin1');
  }
  // A row is in either file, depending on when SQLite last copied its log.
  places.database = places['crosscheck.db'] + places['crosscheck.db-wal'];
  places.log = crosscheck.stdout + crosscheck.stderr;

  // The lines that held it did get there, so it is redaction that keeps it out.
  for (const place of ['export', '/api/v1/export', 'database']) {
    expect(places[place].includes('cannot dial amqp://app:'), place).toBe(true);
  }
  const leaks = ([, text]) => text.includes(CANARY) || text.includes(ENCODED);
  expect(
    Object.entries(places)
      .filter(leaks)
      .map(([place]) => place),
  ).toEqual([]);
});
