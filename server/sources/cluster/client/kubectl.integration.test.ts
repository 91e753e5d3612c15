// Each kubeconfig here is given to the real kubectl and to us, and both must be the same user.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { startFaultProxy } from '@/e2e/lab/control-plane/fault-proxy';
import { findProgram } from '@/e2e/lab/control-plane/find-program';
import { tokenOf } from '@/e2e/lab/control-plane/kubeconfig';
import { listen, LOOPBACK } from '@/e2e/lab/control-plane/ports';
import { DEFAULT_TUNING } from '../tuning';
import { ApiClient } from './api-client';
import { loadContext } from './kubeconfig';

const EXEC_API = 'client.authentication.k8s.io/v1';
const REVIEW = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };

let cluster;
beforeAll(async () => (cluster = await startControlPlane()));
afterEach(() => vi.restoreAllMocks());
afterAll(() => cluster?.stop());

const newFolder = () => fs.mkdtempSync(path.join(cluster.folder, 'case-'));

async function kubectlIs(kubeconfig) {
  const args = ['auth', 'whoami', '-o', 'json', `--kubeconfig=${kubeconfig}`];
  const running = promisify(execFile)(await findProgram('kubectl'), args);
  running.child.stdin.end();
  return JSON.parse((await running).stdout).status.userInfo;
}

function clientFor(kubeconfig) {
  const load = () => loadContext(kubeconfig);
  const client = new ApiClient(load(), load, DEFAULT_TUNING);
  onTestFinished(() => client.close());
  return client;
}

async function weAre(kubeconfig, client = clientFor(kubeconfig)) {
  const { status } = await client.get({
    path: `/apis/${REVIEW.apiVersion}/selfsubjectreviews`,
    review: JSON.stringify(REVIEW),
    signal: new AbortController().signal,
  });
  return status.userInfo;
}

/** A plugin that runs `script` in a folder of its own, and then logs in as admin. */
function pluginThat(script, settings = {}, clusterSettings = {}) {
  const folder = newFolder();
  const login = {
    apiVersion: EXEC_API,
    kind: 'ExecCredential',
    status: { token: tokenOf('admin') },
  };
  const args = ['-c', `cd ${folder}; ${script}; echo '${JSON.stringify(login)}'`];
  const exec = { apiVersion: EXEC_API, command: 'sh', args, env: null, ...settings };
  const credentials = { exec: { interactiveMode: 'IfAvailable', ...exec } };
  return { folder, kubeconfig: cluster.kubeconfig({ credentials, cluster: clusterSettings }) };
}

it('trusts an intermediate CA whose root it is not given', async () => {
  const [folder, openssl] = [newFolder(), await findProgram('openssl')];
  const issue = (name, issuer, extension) => {
    execFileSync(
      openssl,
      [
        ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'],
        ...['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.pem`],
        ...(issuer ? ['-CA', `${issuer}.pem`, '-CAkey', `${issuer}.key`] : []),
        ...(extension ? ['-addext', extension] : []),
      ],
      { cwd: folder, stdio: 'ignore' },
    );
  };
  issue('root');
  issue('intermediate', 'root');
  issue('server', 'intermediate', `subjectAltName=IP:${LOOPBACK}`);
  const [cert, key] = ['pem', 'key'].map((type) => fs.readFileSync(`${folder}/server.${type}`));
  // The proxy serves the first certificate, and trusts the API server by the second.
  const certificate = { cert: Buffer.concat([cert, cluster.certificate.cert]), key };
  const proxy = await startFaultProxy({ url: cluster.url, certificate });
  onTestFinished(() => proxy.stop());
  const settings = { 'certificate-authority': `${folder}/intermediate.pem` };
  const kubeconfig = cluster.kubeconfig({ server: proxy.url, cluster: settings });
  expect(await weAre(kubeconfig)).toEqual(await kubectlIs(kubeconfig));
});

it('impersonates a user with a uid, groups and extras', async () => {
  const extra = { 'example.com/project': ['a', 'b'] };
  const as = { as: 'ann', 'as-uid': '42', 'as-groups': ['dev', 'ops'], 'as-user-extra': extra };
  const kubeconfig = cluster.kubeconfig({ credentials: { token: tokenOf('admin'), ...as } });
  const we = await weAre(kubeconfig);
  expect(we).toMatchObject({ username: 'ann', uid: '42', extra });
  expect(we).toEqual(await kubectlIs(kubeconfig));
});

it("tells a plugin of the cluster and its config, in kubectl's words", async () => {
  const extension = { shootRef: { namespace: 'garden', name: 'prod' } };
  const { folder, kubeconfig } = pluginThat(
    'echo "$KUBERNETES_EXEC_INFO" >> told',
    { provideClusterInfo: true },
    { extensions: [{ name: 'client.authentication.k8s.io/exec', extension }] },
  );
  expect(await weAre(kubeconfig)).toEqual(await kubectlIs(kubeconfig));
  const told = fs.readFileSync(`${folder}/told`, 'utf8').trim().split('\n');
  const [byUs, byKubectl] = told.map((line) => JSON.parse(line));
  expect(byUs.spec.cluster.config).toEqual(extension);
  expect(byUs).toEqual(byKubectl);
});

it('does not leave a plugin waiting for input', async () => {
  const { kubeconfig } = pluginThat('read answer');
  expect(await weAre(kubeconfig)).toEqual(await kubectlIs(kubeconfig));
});

it("shows a plugin's prompt while it waits, and ends it when the client closes", async () => {
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { folder, kubeconfig } = pluginThat('echo $$ > pid; echo Enter ABCD >&2; exec sleep 600');
  const client = clientFor(kubeconfig);
  const asking = weAre(kubeconfig, client).catch(() => 'ended');
  await expect.poll(() => written.mock.calls.flat()).toContain('Enter ABCD\n');
  client.close();
  expect(await asking).toBe('ended');
  const pid = Number(fs.readFileSync(`${folder}/pid`, 'utf8'));
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 30_000);
});

it.each([
  ['exit 3', {}, /sh failed: it ended with 3$/],
  ['echo run login first >&2; exit 1', {}, /sh failed: run login first$/],
  [':', { command: 'no-such-plugin', installHint: 'See the wiki.' }, /installed. See the wiki.$/],
  [':', { interactiveMode: 'Always' }, /not a terminal$/],
])('fails where kubectl does, and says why: %s %j', async (script, settings, why) => {
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const { kubeconfig } = pluginThat(script, settings);
  await expect(weAre(kubeconfig)).rejects.toThrow(why);
  await expect(kubectlIs(kubeconfig)).rejects.toThrow('exec');
});

/** An issuer with a private CA, which takes each refresh token once. */
async function startIssuer() {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const issuer = { renewals: 0, url: '' };
  issuer.idToken = (expiry) =>
    new SignJWT({ iss: issuer.url, sub: 'ann', aud: 'kubernetes' })
      .setProtectedHeader({ alg: 'RS256' })
      .setIssuedAt()
      .setExpirationTime(expiry)
      .sign(privateKey);
  const answer = async (request) => {
    const { url } = issuer;
    if (request.url === '/keys') return { keys: [await exportJWK(publicKey)] };
    if (request.url !== '/token') {
      return { issuer: url, token_endpoint: `${url}/token`, jwks_uri: `${url}/keys` };
    }
    const given = new URLSearchParams(await text(request)).get('refresh_token');
    if (given !== `refresh-${issuer.renewals}`) return { error: 'invalid_grant' };
    const refresh_token = `refresh-${(issuer.renewals += 1)}`;
    const id_token = await issuer.idToken('1h');
    return { access_token: 'unused', token_type: 'Bearer', refresh_token, id_token };
  };
  const server = https.createServer(cluster.certificate, async (request, response) => {
    const body = await answer(request);
    response.writeHead(body.error ? 400 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(body));
  });
  onTestFinished(() => void server.close().closeAllConnections());
  issuer.url = `https://${LOOPBACK}:${await listen(server)}`;
  return issuer;
}

it('renews an expired OIDC login, and saves it for kubectl', async () => {
  const [issuer, proxy] = [await startIssuer(), await startFaultProxy(cluster)];
  onTestFinished(() => proxy.stop());
  const body = { ...REVIEW, status: { userInfo: { username: 'ann' } } };
  proxy.inject({ when: ({ method }) => method === 'POST', status: 201, body });
  const expired = await issuer.idToken('-1h');
  const config = {
    'idp-issuer-url': issuer.url,
    'idp-certificate-authority': cluster.certificate.certFile,
    'client-id': 'kubernetes',
    'client-secret': 'secret',
    'id-token': expired,
    'refresh-token': 'refresh-0',
  };
  const credentials = { 'auth-provider': { name: 'oidc', config } };
  const kubeconfig = cluster.kubeconfig({ server: proxy.url, credentials });
  const lastSent = () => proxy.requests.at(-1).headers.authorization.slice('Bearer '.length);
  const expireSavedToken = () =>
    fs.writeFileSync(kubeconfig, fs.readFileSync(kubeconfig, 'utf8').replace(lastSent(), expired));

  await weAre(kubeconfig);
  const ours = lastSent();
  expect(ours).not.toBe(expired);
  await kubectlIs(kubeconfig);
  expect([lastSent(), issuer.renewals]).toEqual([ours, 1]);

  // kubectl writes the file back as YAML, and each must go on from the other's refresh token.
  for (const whoAmI of [kubectlIs, weAre, kubectlIs]) {
    expireSavedToken();
    await whoAmI(kubeconfig);
  }
  expect(issuer.renewals).toBe(4);
});
