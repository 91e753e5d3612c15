import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { startControlPlane } from '../lab/control-plane/control-plane';
import { startKubelet } from '../lab/control-plane/kubelet';
import { installOperator, repeatedly, statusWith } from '../lab/operator';
import { expectAccessible, problemRows, test, visit } from './fixtures';

let site;
let flags;

test.beforeAll(async () => {
  const plane = await startControlPlane();
  site = { plane, kubelet: await startKubelet(plane) };
  const config = path.join(plane.folder, 'crosscheck.yaml');
  writeFileSync(config, JSON.stringify({ version: 1, rules: { 'error-logs': { grace: '2s' } } }));
  flags = ['--config', config, '--kubeconfig', plane.kubeconfig()];
});

test.afterAll(async () => {
  site?.kubelet.stop();
  await site?.plane.stop();
});

const READY = () => statusWith('Ready', 'True');
const treeOn = (page) => page.getByRole('list', { name: 'Affected resources' }).locator('> li');
const storyOn = (page) => page.getByRole('list', { name: 'What changed' });

test('a chain behind one deleted Secret is one row, whose link outlives a restart and the repair', async ({
  page,
  browser,
  launch,
}) => {
  const { api } = site.plane;
  const group = 'chain.example.com';
  const kinds = ['Database', 'Backend', 'Storefront'];
  const { Database, Backend, Storefront } = (
    await installOperator(site, { name: 'chain', group, kinds })
  ).kinds;
  const metadata = { name: 'db-login', namespace: 'default' };
  const login = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { password: 'a' } };
  await api.create(login);
  const chain = [];
  for (const manifest of [
    Database.object('db', { spec: { secretRef: { name: 'db-login' } } }),
    Backend.object('api', { spec: { databaseRef: { name: 'db' } } }),
    Storefront.object('web', { spec: { backendRef: { name: 'api' } } }),
  ])
    chain.push(await api.patchStatus(await api.create(manifest), READY()));
  const args = [...flags, '--select', group, '--data-dir', test.info().outputPath('data')];
  const first = await launch(args);
  await first.ready();
  await visit(page, first.url);

  await api.delete(login);
  const failure = (message) => statusWith('Ready', 'False', { reason: 'Failed', message });
  await api.patchStatus(chain[2], failure('backend api does not answer'));
  await api.patchStatus(chain[1], failure('cannot connect to database db'));
  const title = 'Secret default/db-login does not exist';
  await expect(problemRows(page)).toHaveText([new RegExp(`${title}.*3 resources`)]);

  await problemRows(page).getByRole('link').click();
  const path = ['Storefront default/web', 'Backend default/api', 'Database default/db', title];
  await expect(treeOn(page)).toContainText(path);
  await expect(storyOn(page)).toContainText('Secret default/db-login was deleted');
  await expect(page.getByRole('slider')).toContainText('Storefront web');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Share' }).click();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.getByRole('button', { name: 'Freeze' }).click();
  const snapshot = await page.getByRole('link', { name: 'the snapshot' }).getAttribute('href');

  await first.stop();
  const crosscheck = await launch(args);
  await crosscheck.ready();
  const { problems } = await crosscheck.get('inbox');
  expect(problems.map(({ id }) => `/p/${id}`)).toEqual([new URL(link).pathname]);

  await api.create(login);
  for (const resource of chain) await api.patchStatus(resource, READY());
  await expect.poll(async () => (await crosscheck.get('inbox')).total).toBe(0);
  const other = await browser.newPage();
  await visit(other, link.replace(first.url, crosscheck.url));
  await expect(other.getByRole('heading', { level: 1 })).toHaveText(title);
  await expect(treeOn(other)).toContainText(path);
  await expect(storyOn(other)).toContainText('The problem ended');
  await expect(other.locator('meta[property="og:title"]')).toHaveAttribute(
    'content',
    `Fixed: ${title}`,
  );
  await visit(other, crosscheck.url + snapshot);
  await expect(treeOn(other)).toContainText(path);
  await expect(storyOn(other)).toContainText('Secret default/db-login was deleted');
  await expect(other.getByRole('region', { name: 'Snapshot' })).toContainText('It was fixed at');
  await other.close();

  await visit(page, `${crosscheck.url}/changes`);
  await expect(
    page.getByRole('link', { name: 'Secret default/db-login was deleted' }),
  ).toBeVisible();
  await page.getByRole('link', { name: title }).first().click();
  await expect(page.getByRole('button', { name: /spec\.secretRef/ }).first()).toBeVisible();
});

test('a lost permission is one row that says so, and a phone can mute it', async ({
  page,
  launch,
}) => {
  const { api } = site.plane;
  const group = 'rights.example.com';
  const operator = await installOperator(site, { name: 'tuner', group, kinds: ['Piano', 'Organ'] });
  const account = 'system:serviceaccount:tuner:tuner';
  const revoke = await api.grant(account, [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get'] },
  ]);
  const resources = [];
  for (const kind of Object.values(operator.kinds))
    for (const name of ['one', 'two'])
      resources.push(await api.patchStatus(await api.create(kind.object(name)), READY()));
  const crosscheck = await launch([...flags, '--select', group]);
  await crosscheck.ready();
  await page.setViewportSize({ width: 360, height: 740 });
  await visit(page, crosscheck.url);

  await revoke();
  const refusal = `configmaps "scales" is forbidden: User "${account}" cannot get resource "configmaps" in API group ""`;
  const stop = repeatedly(() =>
    resources.forEach((one) => operator.logAbout(one, 'error', refusal)),
  );
  await expect(problemRows(page)).toHaveText([/4 resources/]);
  await problemRows(page)
    .getByRole('link', { name: 'tuner/tuner is forbidden to get configmaps' })
    .click();
  await expect(storyOn(page)).toContainText('tuner lost the permission to get configmaps');

  await page.getByRole('button', { name: 'Mute' }).click();
  await page.getByRole('textbox', { name: 'Reason' }).fill('The role is being restored');
  await page.getByRole('dialog').getByRole('button', { name: 'Mute' }).click();
  await expect(page.getByText('Muted: The role is being restored')).toBeVisible();
  expect(await crosscheck.get('inbox')).toMatchObject({ total: 0, muted: 4 });
  stop();
});

test('in the demo, the pivot is one problem with its story in order, and so is the pool', async ({
  page,
  demo,
}) => {
  await visit(page, demo.url);
  await expect(problemRows(page).filter({ hasText: /Namespace/ })).toHaveText([
    /NamespacePool minimal has 0 of 3 members ready.*4 resources/,
  ]);
  await problemRows(page).filter({ hasText: 'HeatStack' }).getByRole('link').click();
  await expect(storyOn(page).getByRole('listitem')).toContainText([
    'kubectl-patch set spec.suspend to true',
    'kustomize-controller removed spec.suspend. It is applied by Kustomization flux-system/cluster-resources',
    'Two clusters',
  ]);
});
