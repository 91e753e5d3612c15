import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest';
import { UserError } from '@/server/common/user-error';
import { createClusterSources, hasKubeconfig } from './cluster-sources';
import { EVERYTHING } from './testing/watched-cluster';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'crosscheck-kubeconfigs-'));
let count = 0;

function write(text) {
  const file = path.join(folder, `file-${(count += 1)}`);
  fs.writeFileSync(file, text);
  return file;
}

function kubeconfig(name, cluster = {}, overrides = {}) {
  const document = {
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: 'me' } }],
    clusters: [{ name, cluster: { server: `https://${name}.invalid`, ...cluster } }],
    users: [{ name: 'me', user: { token: 'hunter2' } }],
  };
  return write(JSON.stringify({ ...document, ...overrides }));
}

async function identities(options) {
  const sources = await createClusterSources({ ...EVERYTHING, ...options });
  return sources.map(({ identity }) => identity);
}

beforeEach(() => {
  vi.stubEnv('HOME', folder);
  vi.stubEnv('KUBECONFIG', '');
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => fs.rmSync(folder, { recursive: true }));

it('merges KUBECONFIG as kubectl does: the first wins, and a missing file is passed over', async () => {
  const prod = kubeconfig('prod');
  const other = kubeconfig('prod', { server: 'https://other.invalid' });
  vi.stubEnv(
    'KUBECONFIG',
    [`${folder}/absent`, write(''), prod, kubeconfig('test'), other].join(path.delimiter),
  );
  expect(await identities({})).toEqual(await identities({ kubeconfig: prod }));
  expect(await identities({ contexts: ['test', 'prod'], clusterNames: ['Staging'] })).toMatchObject(
    [
      { cluster: 'Staging', context: 'test', type: 'cluster' },
      { cluster: 'prod', context: 'prod' },
    ],
  );
});

it('gives the same cluster the same key, and another under its name another', async () => {
  const keyOf = async (cluster, options) =>
    (await identities({ kubeconfig: kubeconfig('prod', cluster), ...options }))[0].key;
  const authority = { 'certificate-authority-data': btoa('first\n') };
  const key = await keyOf(authority);
  expect(key).toMatch(/^[\w-]+$/);
  expect(
    await keyOf({ 'certificate-authority': write('first') }, { clusterNames: ['renamed'] }),
  ).toBe(key);
  expect(await keyOf({ 'certificate-authority-data': btoa('second') })).not.toBe(key);
  expect(await keyOf({ ...authority, server: 'https://moved.invalid' })).not.toBe(key);
});

it.each([
  [{}, /found no kubeconfig/],
  [{ kubeconfig: `${folder}/absent` }, /absent does not exist/],
  [{ kubeconfig: folder }, /cannot read the kubeconfig .*directory/],
  [
    { kubeconfig: write('users:\n  token: hunter2\n bad: [') },
    /cannot read the kubeconfig .* line 3/,
  ],
  [{ kubeconfig: write('just words') }, /not a mapping/],
  [{ kubeconfig: write('') }, /no current context/],
  [
    { kubeconfig: kubeconfig('prod'), contexts: ['prd'] },
    /no context "prd". Its contexts are: prod/,
  ],
  [{ kubeconfig: kubeconfig('prod', {}, { clusters: [] }) }, /its cluster "prod" is missing/],
  [{ kubeconfig: kubeconfig('prod', {}, { users: [] }) }, /its user "me" is missing/],
  [{ kubeconfig: kubeconfig('prod', { server: 'no url' }) }, /no url, is not a URL/],
  [
    { kubeconfig: kubeconfig('prod', { 'certificate-authority': 'ca.pem' }) },
    /ca.pem does not exist/,
  ],
  [{ kubeconfig: kubeconfig('prod'), contexts: ['prod', 'prod'] }, /"prod" is given twice/],
  [
    { kubeconfig: kubeconfig('prod'), clusterNames: ['a', 'b'] },
    /more cluster names than contexts/,
  ],
])('names the cause: %#', async (options, cause) => {
  const error = await identities(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(cause);
  expect(error.message).not.toContain('hunter2');
});

it('takes any hint of a cluster for a kubeconfig, so that a mistake never starts the demo', () => {
  expect(hasKubeconfig({ contexts: [] })).toBe(false);
  expect(hasKubeconfig({ contexts: ['prod'] })).toBe(true);
  expect(hasKubeconfig({ contexts: [], kubeconfig: 'absent' })).toBe(true);
  vi.stubEnv('KUBECONFIG', 'absent');
  expect(hasKubeconfig({ contexts: [] })).toBe(true);
});
