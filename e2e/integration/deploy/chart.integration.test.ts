import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startMockReceiver } from '../../lab/mock-receiver';
import { startControlPlane } from '../../lab/control-plane/control-plane';
import { startPostgres } from '../../lab/postgres';
import { Release } from '../../lab/helm-release';

const OPEN = { allowUnauthenticatedAccess: true };
const REVIEWS = 'subjectaccessreviews.authorization.k8s.io';

let cluster, relays;

async function createBrokenRelay(name, namespace) {
  const relay = relays.object(name, { spec: { secretRef: { name: `${name}-uri` } } }, namespace);
  await cluster.api.create(relay);
  await cluster.api.patchStatus(relay, { conditions: [{ type: 'Ready', status: 'True' }] });
}

async function install(namespace, values) {
  const release = new Release(cluster, namespace);
  await release.install(values);
  return release;
}

async function run(release, deployment, env?) {
  const crosscheck = await release.run(deployment, env);
  onTestFinished(() => crosscheck.stop());
  await crosscheck.ready();
  return crosscheck;
}

beforeAll(async () => {
  cluster = await startControlPlane();
  relays = await cluster.api.createCrd({ group: 'example.com', kind: 'Relay' });
  for (const namespace of ['shop', 'bank']) {
    await cluster.api.createNamespace(namespace);
    await createBrokenRelay(namespace, namespace);
  }
});

afterAll(() => cluster?.stop());

it('judges the whole cluster, with every right that it asks for and none to write', async () => {
  const release = await install('whole', {
    ...OPEN,
    rbac: { secrets: true },
    publicUrl: 'https://ops.example/crosscheck',
    ingress: { enabled: true, tlsSecret: 'tls' },
    profiles: {
      relays: { version: 1, name: 'relays', kinds: [{ match: { group: 'example.com' } }] },
    },
  });
  const crosscheck = await run(release, 'crosscheck');
  const finding = { findings: [{ rule: 'missing-reference' }] };
  await expect
    .poll(() => crosscheck.get('resources'))
    .toMatchObject({ resources: [finding, finding] });
  const { kinds } = await crosscheck.get('kinds');
  expect(kinds.filter(({ state }) => state === 'forbidden')).toEqual([]);
  expect(readdirSync(crosscheck.home)).toEqual([]);

  expect(await release.may('get', 'pods/log')).toBe(true);
  expect(await release.may('patch', 'relays.example.com')).toBe(false);
  expect(await release.may('get', 'nodes/proxy')).toBe(false);
  expect(await release.may('create', REVIEWS)).toBe(false);
  const [ingress] = await cluster.api.list({ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' });
  expect(ingress.spec.rules).toMatchObject([
    { host: 'ops.example', http: { paths: [{ path: '/crosscheck' }] } },
  ]);
});

it('keeps to one namespace, and leaves Secrets unchecked without the right', async () => {
  const rbac = { apiGroups: ['example.com'], logs: false };
  const release = await install('narrow', { ...OPEN, namespaces: ['shop'], rbac });
  const crosscheck = await run(release, 'crosscheck');
  const unchecked = expect.arrayContaining([
    expect.objectContaining({ what: expect.stringContaining('shop-uri') }),
  ]);
  await expect
    .poll(() => crosscheck.get('resources'))
    .toMatchObject({ resources: [{ name: 'shop', findings: [], unchecked }] });
  expect(await release.may('list', 'relays.example.com', 'bank')).toBe(false);
  expect(await release.may('get', 'secrets', 'shop')).toBe(false);
  expect(await release.may('get', 'pods/log', 'shop')).toBe(false);
});

it('runs a collector and two web processes that sign in, alert once and are measured', async () => {
  const [postgres, slack] = await Promise.all([startPostgres(), startMockReceiver()]);
  onTestFinished(() => postgres.stop());
  onTestFinished(slack.stop);
  const release = await install('fleet', {
    clusterName: 'prod',
    publicUrl: 'https://ops.example',
    postgresql: { existingSecret: 'database' },
    rbac: { secrets: true },
    config: {
      auth: { kubernetesTokens: {} },
      alerts: { receivers: [{ name: 'ops', type: 'slack', url: { env: 'SLACK_URL' }, for: '0s' }] },
      metrics: { token: { env: 'METRICS_TOKEN' } },
    },
  });
  const database = { CROSSCHECK_DATABASE_URL: await postgres.createDatabase() };
  const env = { ...database, SLACK_URL: slack.url, METRICS_TOKEN: 'sesame' };
  await run(release, 'crosscheck-collector', database);
  const sender = await run(release, 'crosscheck-web', env);
  const said = () => slack.requests.map(({ body }) => body.text);
  await expect
    .poll(said)
    .toEqual([expect.stringContaining('2 problems were already open in prod')]);

  const other = await run(release, 'crosscheck-web', env);
  const get = (path, token) =>
    fetch(other.url + path, { headers: { authorization: `Bearer ${token}` } });
  const reader = await cluster.api.serviceAccountToken('shop', 'reader');
  const rule = { apiGroups: ['example.com'], resources: ['relays'], verbs: ['list'] };
  await cluster.api.grant('system:serviceaccount:shop:reader', [rule], 'shop');
  await expect
    .poll(async () => (await get('/api/v1/resources', reader)).json())
    .toMatchObject({ resources: [{ name: 'shop' }] });
  expect((await get('/metrics', reader)).status).toBe(401);
  const metrics = await (await get('/metrics', 'sesame')).text();
  expect(metrics).toMatch(/^crosscheck_findings{cluster="prod".*} 2$/m);
  expect(metrics).toContain('crosscheck_alert_sender{receiver="ops"} 0');

  await sender.stop();
  await createBrokenRelay('late', 'shop');
  await expect.poll(() => said().slice(1)).toEqual([expect.stringContaining('shop/late-uri')]);
  expect(slack.requests[1].body.blocks[0].text.text).toContain('<https://ops.example/p/');
  expect(sender.stdout + other.stdout).not.toContain(slack.url);
});

it.each([
  [{}, /allowUnauthenticatedAccess/],
  [{ ...OPEN, rbac: { apiGroups: ['*'] } }, /neither \* nor the core group/],
  [{ ...OPEN, namespaces: ['shop'] }, /set rbac.apiGroups/],
  [{ ...OPEN, postgresql: { existingSecret: 'database' } }, /set clusterName/],
])('refuses the values %j', async (values, message) => {
  await expect(install('refused', values)).rejects.toThrow(message);
});
