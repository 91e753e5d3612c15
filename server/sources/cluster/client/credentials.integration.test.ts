import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { createCertificate } from '@/e2e/lab/control-plane/certificate';
import { Daemon } from '@/e2e/lab/control-plane/daemon';
import { findProgram } from '@/e2e/lab/control-plane/find-program';
import { tokenOf } from '@/e2e/lab/control-plane/kubeconfig';
import { freePort, listen } from '@/e2e/lab/control-plane/ports';
import { SERVICE_ACCOUNT_TOKEN } from '../kubeconfig-files';
import { startConnectProxy, startSocksProxy } from '../testing/tunnels';
import { startSource, watchCluster } from '../testing/watched-cluster';
import { DEFAULT_TUNING } from '../tuning';
import { ApiClient } from './api-client';
import { loadContext } from './kubeconfig';

const ADMIN = tokenOf('admin');
const FAR_OFF = '2999-01-01T00:00:00Z';

let cluster, port;

const newFolder = () => fs.mkdtempSync(path.join(cluster.folder, 'case-'));
const sentWith = (token) => (request) => request.headers.authorization === `Bearer ${token}`;
const whyStale = (mirror) => mirror.all('connection').at(-1)?.why;

/** A plugin that prints what it was last given, and counts its runs. */
function createPlugin(status) {
  const folder = newFolder();
  const script = `#!/bin/sh
    echo "$KUBERNETES_EXEC_INFO" >> "$DIR/runs"
    if rm "$DIR/hang" 2> /dev/null; then while [ -d "$DIR" ]; do sleep 1; done; fi
    cat "$DIR/output"`;
  fs.writeFileSync(path.join(folder, 'plugin'), script, { mode: 0o755 });
  const print = (text) => fs.writeFileSync(path.join(folder, 'output'), text);
  const give = (next) => print(JSON.stringify({ status: next }));
  give(status);
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: `./${path.basename(folder)}/plugin`,
    env: [{ name: 'DIR', value: folder }],
  };
  const runs = () => fs.readFileSync(path.join(folder, 'runs'), 'utf8').trim().split('\n');
  const hangOnce = () => fs.writeFileSync(path.join(folder, 'hang'), '');
  return { kubeconfig: { credentials: { exec } }, give, print, runs, hangOnce };
}

beforeAll(async () => {
  cluster = await startControlPlane();
  port = Number(new URL(cluster.url).port);
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => cluster?.stop());

describe('credentials', () => {
  it('runs a plugin once for all requests, and again when its token meets a 401', async () => {
    const plugin = createPlugin({ token: tokenOf('limited'), expirationTimestamp: FAR_OFF });
    const { mirror, proxy } = await watchCluster(cluster, plugin);
    expect(plugin.runs()).toEqual([expect.stringContaining('client.authentication.k8s.io/v1')]);

    plugin.give({ token: ADMIN, expirationTimestamp: FAR_OFF });
    proxy.inject({ when: sentWith(tokenOf('limited')), status: 401 });
    await expect.poll(() => mirror.coverage('Event')).toBe('listed');
    expect(plugin.runs()).toHaveLength(2);
    expect(mirror.all('connection').map(({ state }) => state)).toEqual(['connecting', 'live']);
  });

  it('renews a token that has expired, with no 401', async () => {
    const plugin = createPlugin({
      token: tokenOf('limited'),
      expirationTimestamp: '2001-01-01T00:00:00Z',
    });
    const { mirror } = await watchCluster(cluster, {
      ...plugin,
      tuning: { credentialsLifetime: 200 },
    });
    plugin.give({ token: ADMIN, expirationTimestamp: FAR_OFF });
    await expect.poll(() => mirror.coverage('Event')).toBe('listed');
  });

  it('says that a plugin fails without quoting its output, and recovers', async () => {
    const plugin = createPlugin({});
    plugin.print('hunter2');
    const { mirror } = await startSource(cluster, plugin);
    await expect
      .poll(() => whyStale(mirror))
      .toMatch(/credential plugin .* its output is not JSON$/);
    plugin.give({ token: ADMIN });
    await expect.poll(() => mirror.state).toBe('live');
  });

  it('waits longer for a plugin than for the server, says that it hangs, and runs it again', async () => {
    const plugin = createPlugin({ token: ADMIN });
    plugin.hangOnce();
    const tuning = { pluginTimeout: 1000, probeTimeout: 900 };
    const { mirror } = await watchCluster(cluster, { ...plugin, tuning });
    const stale = mirror.all('connection').find(({ state }) => state === 'stale');
    expect(stale.why).toMatch(/credential plugin .* has not finished in 1s$/);
  });

  it('reads a token file again after it was rotated', async () => {
    const tokenFile = path.join(newFolder(), 'token');
    fs.writeFileSync(tokenFile, 'revoked\n');
    const { mirror } = await startSource(cluster, { kubeconfig: { credentials: { tokenFile } } });
    await expect.poll(() => whyStale(mirror)).toContain('does not accept the credentials');
    fs.writeFileSync(tokenFile, `${ADMIN}\n`);
    await expect.poll(() => mirror.coverage('Event')).toBe('listed');
  });

  it('picks up a new login in the kubeconfig, here with a client certificate', async () => {
    const kubeconfig = cluster.kubeconfig({ credentials: { token: 'revoked' } });
    const { mirror } = await startSource(cluster, { options: { kubeconfig } });
    await expect.poll(() => mirror.state).toBe('stale');
    const { certFile, keyFile } = cluster.certificate;
    const credentials = { 'client-certificate': certFile, 'client-key': keyFile };
    fs.renameSync(cluster.kubeconfig({ credentials }), kubeconfig);
    await expect.poll(() => mirror.coverage('Event')).toBe('listed');
  });

  it("uses a pod's service account", async () => {
    const root = newFolder();
    const folder = path.dirname(root + SERVICE_ACCOUNT_TOKEN);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/token`, await cluster.api.serviceAccountToken('default', 'us'));
    fs.writeFileSync(`${folder}/ca.crt`, cluster.certificate.cert);
    fs.writeFileSync(`${folder}/namespace`, 'ours');
    const variables = {
      HOME: root,
      KUBECONFIG: '',
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: `${port}`,
    };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);

    const context = loadContext(undefined, undefined, root);
    const client = new ApiClient(context, () => context, DEFAULT_TUNING);
    const refused = client.get({ path: '/api/v1/secrets', signal: new AbortController().signal });
    await expect(refused).rejects.toThrow('User "system:serviceaccount:default:us" cannot list');
    expect(context.namespace).toBe('ours');
    client.close();
  });
});

describe('TLS', () => {
  it.each([
    [
      'another authority',
      async () => ({ 'certificate-authority': (await createCertificate(newFolder())).certFile }),
    ],
    ['another name', async () => ({ 'tls-server-name': 'impostor.invalid' })],
  ])('sends nothing to a server with a certificate of %s', async (_, settings) => {
    const { mirror, proxy } = await startSource(cluster, {
      kubeconfig: { cluster: await settings() },
    });
    await expect.poll(() => whyStale(mirror)).toMatch(/certificate/);
    expect(proxy.requests).toEqual([]);
  });

  it('skips the check when the kubeconfig says so', async () => {
    const settings = { 'certificate-authority': undefined, 'insecure-skip-tls-verify': true };
    const { mirror } = await watchCluster(cluster, { kubeconfig: { cluster: settings } });
    expect(mirror.coverage('Event')).toBe('listed');
  });
});

describe('proxies', () => {
  const through = (proxyUrl) => ({
    kubeconfig: {
      server: 'https://cluster.invalid',
      cluster: { 'tls-server-name': 'localhost', 'proxy-url': proxyUrl },
    },
  });

  it('goes through HTTPS_PROXY with its password, and reads compressed answers', async () => {
    const tunnel = await startConnectProxy(port);
    for (const name of ['https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
    vi.stubEnv('HTTPS_PROXY', `http://me:p%40ss@127.0.0.1:${tunnel.port}`);
    const data = { large: 'x'.repeat(200_000) };
    await cluster.api.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'large' },
      data,
    });
    const { source, mirror } = await watchCluster(cluster, through(undefined));
    source.want({
      type: 'object',
      key: { group: '', kind: 'ConfigMap', namespace: 'default', name: 'large' },
    });
    await expect.poll(() => mirror.seen('large')?.object.data).toEqual({ large: '' });
    expect(tunnel.asked).toEqual([`cluster.invalid:443 Basic ${btoa('me:p@ss')}`]);
  });

  it.each([
    ['http', startConnectProxy],
    ['https', (target) => startConnectProxy(target, cluster.certificate)],
    ['socks5', startSocksProxy],
  ])('goes through a proxy-url of %s', async (scheme, startProxy) => {
    const tunnel = await startProxy(port);
    const { mirror } = await watchCluster(cluster, through(`${scheme}://127.0.0.1:${tunnel.port}`));
    expect(mirror.coverage('Event')).toBe('listed');
    expect(tunnel.asked).toEqual([expect.stringContaining('cluster.invalid')]);
  });

  it('says that a proxy refuses the tunnel', async () => {
    const proxy = http.createServer().on('connect', (_, client) => {
      client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    });
    onTestFinished(() => void proxy.close());
    const { mirror } = await startSource(
      cluster,
      through(`http://127.0.0.1:${await listen(proxy)}`),
    );
    await expect.poll(() => whyStale(mirror)).toMatch(/the proxy .* answered 407$/);
  });

  it('refuses an https proxy that the kubeconfig does not trust', async () => {
    const tunnel = await startConnectProxy(port, await createCertificate(newFolder()));
    const { mirror } = await startSource(cluster, through(`https://127.0.0.1:${tunnel.port}`));
    await expect.poll(() => whyStale(mirror)).toMatch(/certificate/);
    expect(tunnel.asked).toEqual([]);
  });

  it('watches through kubectl proxy, and sends it no credential in the clear', async () => {
    const plainPort = await freePort();
    const server = `http://127.0.0.1:${plainPort}`;
    const args = ['proxy', `--port=${plainPort}`, `--kubeconfig=${cluster.kubeconfig()}`];
    const kubectl = new Daemon(await findProgram('kubectl'), args, cluster.folder);
    onTestFinished(() => kubectl.kill());
    await kubectl.ready(() => fetch(`${server}/version`));
    // kubectl would pass this token on in place of its own, and the API server would refuse it.
    const kubeconfig = { server, credentials: { token: 'wrong' } };
    const { source, mirror } = await watchCluster(cluster, { kubeconfig });
    source.want({ type: 'kind', group: '', kind: 'Namespace', namespace: '' });
    await expect.poll(() => mirror.coverage('Namespace')).toBe('listed');
    await cluster.api.createNamespace('plain');
    await expect.poll(() => mirror.seen('plain')).toBeDefined();
  });
});
