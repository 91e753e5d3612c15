import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadAll } from 'js-yaml';
import { startControlPlane } from '@/e2e/lab/control-plane/control-plane';
import { PROXY } from '@/e2e/lab/sign-in/caller';
import { doctor } from './doctor';

const group = 'shop.example.com';
const READ = ['get', 'list', 'watch'];
let cluster;

async function run(user, flags = {}) {
  let text = '';
  const kubeconfig = cluster.kubeconfig({ namespace: 'north', ...user });
  const code = await doctor({ kubeconfig, ...flags }, (printed) => (text += printed));
  return { code, text };
}

async function missingPermissions(user, flags) {
  const { text } = await run(user, { ...flags, rbac: true });
  return loadAll(text);
}

beforeAll(async () => {
  cluster = await startControlPlane();
  await cluster.api.createCrd({ group, kind: 'Widget' });
  await cluster.api.createNamespace('north');
});
afterAll(() => cluster?.stop());

it('has nothing to mend for an administrator', async () => {
  const { code, text } = await run({ user: 'admin' });
  expect(text).toContain(`Can be read cluster-wide\n  for judging them: widgets.${group}`);
  expect(text).not.toMatch(/Forbidden|Failing|Role/);
  expect(code).toBe(0);
});

it('says what cannot be read, and prints just the permissions that mend it', async () => {
  const user = cluster.newUser();
  await cluster.api.grant(
    user,
    [{ apiGroups: [group], resources: ['widgets'], verbs: READ }],
    'north',
  );
  await cluster.api.grant(user, [
    { apiGroups: ['apps'], resources: ['*'], verbs: READ },
    { apiGroups: [''], resources: ['events'], verbs: ['list'] },
  ]);
  const confined = await missingPermissions({ user });
  const withSecrets = confined.filter(({ rules }) => JSON.stringify(rules)?.includes('secrets'));
  expect(withSecrets).toMatchObject([{ kind: 'Role', metadata: { namespace: 'north' } }]);

  const { code, text } = await run({ user }, { allNamespaces: true });
  expect(text).toContain(`but can be read in north\n  for judging them: widgets.${group}`);
  expect(text).toContain("for controllers' logs: pods/log");
  expect(code).toBe(1);

  const [role, binding] = await missingPermissions({ user }, { allNamespaces: true });
  expect(role.rules).toContainEqual({ apiGroups: [''], resources: ['events'], verbs: ['watch'] });
  expect(JSON.stringify(role)).not.toMatch(/"apps"|\*/);
  for (const manifest of [role, binding]) await cluster.api.apply(manifest);
  await expect.poll(async () => (await run({ user })).code).toBe(0);
});

it('names all that is forbidden, however much it is', async () => {
  const user = cluster.newUser();
  const { text } = await run({ user });
  const [report] = text.split('This grants what is forbidden');
  expect(report).toContain('name those with --namespace');
  const [role] = await missingPermissions({ user });
  for (const resource of role.rules.flatMap(({ resources }) => resources)) {
    expect(report).toContain(resource);
  }
});

it('keeps to the named namespaces, and knows a service account', async () => {
  const account = { credentials: { token: await cluster.api.serviceAccountToken('north', 'us') } };
  const flags = { namespace: ['north'], logs: false };
  const manifests = await missingPermissions(account, flags);
  const resourcesOf = (wanted) =>
    manifests.find(({ kind }) => kind === wanted).rules.flatMap(({ resources }) => resources);
  expect(resourcesOf('ClusterRole')).toEqual([
    'customresourcedefinitions',
    'namespaces',
    'clusterroles',
    'clusterrolebindings',
  ]);
  expect(resourcesOf('Role')).not.toContain('pods/log');
  for (const manifest of manifests) await cluster.api.apply(manifest);
  await expect.poll(async () => (await run(account, flags)).code).toBe(0);
});

it('tries the reviews that sign-in needs, and only then', async () => {
  const user = cluster.newUser();
  await cluster.api.grant(user, [{ apiGroups: ['*'], resources: ['*'], verbs: READ }]);
  await expect.poll(async () => (await run({ user })).code).toBe(0);

  const config = path.join(cluster.folder, 'sign-in.yaml');
  writeFileSync(config, JSON.stringify({ version: 1, auth: { proxy: PROXY } }));
  const { code, text } = await run({ user }, { config });
  expect(text).toMatch(/Forbidden cluster-wide\n.*sign in: subjectaccessreviews/);
  expect([code, text.includes('tokenreviews')]).toEqual([1, false]);

  const [role, binding] = await missingPermissions({ user }, { reviews: true });
  expect(role.rules).toEqual([
    { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
    { apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'], verbs: ['create'] },
  ]);
  for (const manifest of [role, binding]) await cluster.api.apply(manifest);
  await expect.poll(async () => (await run({ user }, { reviews: true })).code).toBe(0);
});

it('names the cause when nothing can be read', async () => {
  await expect(run({ credentials: { token: 'wrong' } })).rejects.toThrow(
    /cluster test: .* does not accept the credentials/,
  );
});
