import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { CrosscheckProcess, startCrosscheck } from '../../lab/crosscheck-process';
import { startPostgres } from '../../lab/postgres';
import { packageRoot } from '@/server/common/package-root';
import { RELAY_DUMP, upload } from '../../lab/sample-captures';
import { shownBy } from './shown';

const EXPORT = path.join(packageRoot, 'server/export/fixtures/version-1.jsonl');

let postgres, web, databaseUrl;

async function stored(name, body) {
  const response = await upload(web, name, body);
  const answer = await response.json();
  expect(response.status, answer.detail).toBe(201);
  return answer.sources[0];
}

async function expectRefusal(answer, status, detail) {
  const response = await answer;
  expect(await response.json()).toMatchObject({ status, detail: expect.stringMatching(detail) });
  expect(await web.get('captures')).toMatchObject({ sources: [], used: 0 });
}

function manyRelays(count, spec = {}) {
  const relay = (_, index) =>
    JSON.stringify({
      apiVersion: 'a.test/v1',
      kind: 'Relay',
      metadata: { name: `r${index}` },
      spec,
    });
  return gzipSync(Array.from({ length: count }, relay).join('\n'));
}

beforeAll(async () => {
  postgres = await startPostgres();
  databaseUrl = await postgres.createDatabase();
  web = await startCrosscheck([
    ...['--role', 'web', '--database-url', databaseUrl],
    ...['--upload-max-size', '1MiB', '--upload-quota', '100KiB', '--upload-memory', '64MiB'],
  ]);
});

afterEach(async () => {
  for (const { key } of (await web.get('captures')).sources)
    await web.send('DELETE', `sources/${key}`);
});

afterAll(async () => {
  await web?.stop();
  await postgres?.stop();
});

it('stores equal uploads apart, and shares and removes each alone', async () => {
  const [one, other] = await Promise.all([1, 2].map(() => stored('depot.yaml', RELAY_DUMP)));
  expect(one).toMatchObject({ cluster: 'depot (upload)', state: 'capture', ready: true });
  expect((await web.send('PUT', `sources/${one.key}/shared`)).status).toBe(204);
  expect((await web.send('DELETE', `sources/${other.key}`)).status).toBe(204);
  expect(await web.get('captures')).toMatchObject({
    sources: [{ key: one.key, upload: { shared: true } }],
    used: one.upload.bytes,
  });
  expect((await web.get('resources')).resources).toMatchObject([
    { source: one.key, findings: [{ rule: 'missing-reference' }] },
  ]);
});

it("is its uploader's until shared, even beside another's equal upload", async () => {
  const config = path.join(web.home, 'sign-in.yaml');
  const proxy = { trustedAddresses: ['127.0.0.1'], userHeader: 'x-user' };
  writeFileSync(config, JSON.stringify({ version: 1, auth: { proxy } }));
  const guarded = await startCrosscheck([
    '--role',
    'web',
    '--database-url',
    databaseUrl,
    '--config',
    config,
  ]);
  onTestFinished(() => guarded.stop());
  const call = (user, method, route) =>
    fetch(`${guarded.url}/api/v1/${route}`, {
      method,
      headers: { 'x-user': user, 'x-crosscheck': '1' },
    });
  const seenBy = async (user) =>
    (await (await call(user, 'GET', 'captures')).json()).sources
      .map((one) => one.upload.owner)
      .sort();

  const sent = ['ada', 'ben'].map((user) =>
    upload(guarded, 'depot', RELAY_DUMP, { 'x-user': user }),
  );
  const [answer] = await Promise.all(sent);
  const [{ key }] = (await answer.json()).sources;
  expect([await seenBy('ada'), await seenBy('ben')]).toEqual([['ada'], ['ben']]);
  expect((await call('ben', 'GET', `export?source=${key}`)).status).toBe(404);
  expect((await call('ben', 'PUT', `sources/${key}/shared`)).status).toBe(404);

  await call('ada', 'PUT', `sources/${key}/shared`);
  expect(await seenBy('ben')).toEqual(['ada', 'ben']);
  expect((await call('ben', 'DELETE', `sources/${key}`)).status).toBe(404);
  await call('ada', 'DELETE', `sources/${key}/shared`);
  expect(await seenBy('ben')).toEqual(['ben']);
});

it('takes back what the API and the command export', async () => {
  const { key } = await stored('prod.jsonl', readFileSync(EXPORT));
  const command = new CrosscheckProcess(['export', '--database-url', databaseUrl]);
  await command.exited.finally(() => command.stop());
  const download = await fetch(`${web.url}/api/v1/export?namespace=shop`);
  expect(download.headers.get('content-disposition')).toMatch(/attachment.*shop.*\.jsonl/);

  const original = await shownBy(web, `source=${key}`);
  expect(original).toHaveLength(2);
  for (const text of [command.stdout, await download.text()]) {
    const again = await stored('again.jsonl', text);
    expect(again.cluster).toBe('prod (upload)');
    expect(await shownBy(web, `source=${again.key}`)).toEqual(original);
  }
});

it('ignores a config file, a profile and a kubeconfig in an archive', async () => {
  const archive = pack();
  const off = 'rules: { missing-reference: { enabled: false } }';
  archive.entry({ name: 'crosscheck.yaml' }, `version: 1\n${off}\n`);
  archive.entry({ name: 'profiles/relay.yaml' }, `version: 1\ngroup: example.com\n${off}\n`);
  archive.entry({ name: '.kube/config' }, 'apiVersion: v1\nkind: Config\nclusters: []\n');
  archive.entry({ name: 'relays.yaml' }, RELAY_DUMP);
  archive.finalize();
  await stored('bundle.tar.gz', gzipSync(await buffer(archive)));
  expect((await web.get('sources')).sources).toHaveLength(1);
  expect((await web.get('resources')).resources).toMatchObject([
    { name: 'parcels', findings: [{ rule: 'missing-reference' }] },
  ]);
});

it('refuses a bad file in the words of scan', async () => {
  const prose = path.join(packageRoot, 'LICENSE');
  const command = new CrosscheckProcess(['scan', prose]);
  await command.exited.finally(() => command.stop());
  const response = await upload(web, 'LICENSE', readFileSync(prose));
  expect(response.status).toBe(400);
  expect(`crosscheck: ${(await response.json()).detail}\n`).toBe(command.stderr);
});

it('refuses a file that was cut short before its first resource', async () => {
  const pod = '- {apiVersion: v1, kind: Pod, metadata: {name: a}}';
  const cut = `apiVersion: v1\nitems:\n${pod}\n- apiVersion: example.com/v1\n  kind: Rel`;
  await expectRefusal(upload(web, 'cut.yaml', cut), 400, /no custom resource[^]+cut short/);
});

it('refuses a file that is too large, whether or not it states its length', async () => {
  const text = `${RELAY_DUMP}#${' '.repeat(2 ** 20)}`;
  for (const body of [text, new Blob([text]).stream()]) {
    await expectRefusal(upload(web, 'big', body), 413, /big is larger than the 1 MiB/);
  }
});

it('refuses what would go past the quota once it is unpacked', async () => {
  await expectRefusal(upload(web, 'many.gz', manyRelays(500)), 413, /of the 100 KiB for uploads/);
});

it('outlives an upload that needs too much memory', async () => {
  const hungry = manyRelays(2000, { lists: Array.from({ length: 5000 }, () => []) });
  await expectRefusal(upload(web, 'hungry.gz', hungry), 413, /64 MiB of memory/);
});

it('keeps nothing of uploads that break off, and frees their places', async () => {
  for (let attempt = 0; attempt < 2; attempt++) {
    async function* brokenOff() {
      yield Buffer.from(RELAY_DUMP);
      await web.get('captures');
      throw new Error('unplugged');
    }
    await expect(upload(web, 'half', brokenOff())).rejects.toThrow();
  }
  const { key } = await stored('whole', RELAY_DUMP);
  expect((await web.get('captures')).sources).toMatchObject([{ key }]);
});
