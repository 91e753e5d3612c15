import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createCertificate } from '../../lab/control-plane/certificate';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';

let cluster, widgets, crosscheck, dataDir, args, logFile, sourceKey;

const names = async () => (await crosscheck.get('resources')).resources.map(({ name }) => name);
const sources = async () => (await crosscheck.get('sources')).sources;

beforeAll(async () => {
  cluster = await startControlPlane();
  widgets = await cluster.api.createCrd({ group: 'widgets.test', kind: 'Widget' });
  const gadgets = await cluster.api.createCrd({ group: 'gadgets.test', kind: 'Gadget' });
  await cluster.api.create(widgets.object('blue'));
  await cluster.api.create(gadgets.object('red'));
  dataDir = mkdtempSync(path.join(cluster.folder, 'data-'));
  logFile = path.join(cluster.folder, 'operator.log');
  args = [
    ...['--kubeconfig', cluster.kubeconfig(), '--cluster-name', 'lab', '--data-dir', dataDir],
    ...['--select', 'widgets.test', '--no-logs', '--logs', `widgets.test=${logFile}`],
  ];
  crosscheck = await startCrosscheck(args);
  await crosscheck.ready();
  [{ key: sourceKey }] = await sources();
});

afterAll(async () => {
  await crosscheck?.stop();
  await cluster?.stop();
});

it('has judged the selection when it is ready', async () => {
  expect((await crosscheck.get('resources')).resources).toMatchObject([
    { cluster: 'lab', name: 'blue' },
  ]);
});

it('follows a local log that appears later, with pod logs off', async () => {
  const [{ id }] = (await crosscheck.get('resources?name=blue')).resources;
  const line = { level: 'error', msg: 'out of paint', controllerKind: 'Widget' };
  const about = { namespace: 'default', name: 'blue', ts: new Date().toISOString() };
  appendFileSync(logFile, `${JSON.stringify({ ...line, ...about })}\n`);
  await expect
    .poll(async () => (await crosscheck.get(`resources/${id}/activity`)).activity)
    .toMatchObject([{ source: 'log', text: expect.stringContaining('out of paint') }]);
});

it('says what to do to a user whose permissions are in a namespace that was not named', async () => {
  const user = cluster.newUser();
  await cluster.api.createNamespace('shop');
  const rule = { apiGroups: ['widgets.test'], resources: ['*'], verbs: ['list', 'watch'] };
  await cluster.api.grant(user, [rule], 'shop');
  const limited = await startCrosscheck(['--kubeconfig', cluster.kubeconfig({ user })]);
  onTestFinished(() => limited.stop());
  await expect
    .poll(async () => (await limited.get('sources')).sources[0]?.warnings)
    .toEqual([expect.stringMatching(/^Nothing can be read.*--namespace/)]);
});

it('refuses a second process on the same folder', async () => {
  const second = new CrosscheckProcess(args);
  onTestFinished(() => second.stop());
  expect(await second.exited).toBe(2);
  expect(second.stderr).toContain(`already using ${dataDir}`);
});

it('watches the kinds chosen in the dashboard, also after a restart, until reset', async () => {
  const selection = `sources/${sourceKey}/selection`;
  await crosscheck.send('PUT', selection, { select: ['gadgets.test'], exclude: [] });
  await expect.poll(names).toEqual(['red']);

  await crosscheck.stop();
  crosscheck = await startCrosscheck(args);
  await crosscheck.ready();
  expect(await names()).toEqual(['red']);

  await crosscheck.send('DELETE', selection);
  await expect.poll(names).toEqual(['blue']);
});

it('stays the same source, with the same ids, when its CA bundle and address change', async () => {
  const ids = async () => (await crosscheck.get('resources')).resources.map(({ id }) => id);
  const before = await ids();
  const added = await createCertificate(mkdtempSync(path.join(cluster.folder, 'ca-')));
  const bundle = path.join(cluster.folder, 'bundle.pem');
  writeFileSync(bundle, Buffer.concat([added.cert, cluster.certificate.cert]));
  const server = cluster.url.replace('127.0.0.1', 'localhost');
  await crosscheck.stop();
  // As if kube-system could not be read before, so that only its resources can identify it.
  const database = new DatabaseSync(path.join(dataDir, 'crosscheck.db'));
  database.exec(`update sources set fingerprint = json_remove(fingerprint, '$.uid')`);
  database.close();
  crosscheck = await startCrosscheck(
    args.with(1, cluster.kubeconfig({ server, cluster: { 'certificate-authority': bundle } })),
  );
  await crosscheck.ready();
  expect(await sources()).toMatchObject([{ key: sourceKey, state: 'live' }]);
  expect(await ids()).toEqual(before);
});

it('says that it cannot save, and saves what it held once it can', async () => {
  const database = new DatabaseSync(path.join(dataDir, 'crosscheck.db'), { timeout: 5000 });
  onTestFinished(() => database.close());
  database.exec(`create trigger full_disk before update on sources
    begin select raise(abort, 'no room'); end`);
  await cluster.api.create(widgets.object('green'));
  const why = expect.stringMatching(/cannot be saved.*no room/);
  await expect.poll(sources).toMatchObject([{ state: 'stale', why }]);
  await expect.poll(() => crosscheck.stdout).toMatch(/"error".*no room/);

  database.exec('drop trigger full_disk');
  await expect.poll(names).toContain('green');
  await expect.poll(sources).toMatchObject([{ state: 'live' }]);
});

it('stops reading a cluster that is retired', async () => {
  expect((await crosscheck.send('DELETE', `sources/${sourceKey}`)).status).toBe(204);
  await expect.poll(() => crosscheck.stdout).toContain('retired');
  expect(await sources()).toEqual([]);
});
