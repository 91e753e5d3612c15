import { expect } from '@playwright/test';
import { startControlPlane } from '../lab/control-plane/control-plane';
import { verdictOn } from './resource-page';
import { expectAccessible } from './audit';
import { problemRows, resourceRows, test, visit } from './fixtures';

const GROUP = 'browse.example.com';
const READ = ['get', 'list', 'watch'];
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

let plane;
let widgets;

test.beforeAll(async () => {
  plane = await startControlPlane();
  widgets = await plane.api.createCrd({ group: GROUP, kind: 'Widget' });
  const gadgets = await plane.api.createCrd({ group: GROUP, kind: 'Gadget' });
  await plane.api.create(gadgets.object('spare'));
});

test.afterAll(() => plane?.stop());

async function addLiar(name) {
  const widget = await plane.api.create(widgets.object(name, { spec: { secretRef: { name } } }));
  await plane.api.patchStatus(widget, READY);
  return widget;
}

async function watch(launch, options) {
  const crosscheck = await launch(['--kubeconfig', plane.kubeconfig(options)]);
  await crosscheck.ready();
  return crosscheck.url;
}

test('live updates never move a row from under the pointer', async ({ page, launch }) => {
  const url = await watch(launch);
  const views = [
    ['/?q=inbox-', 'inbox', problemRows(page)],
    ['/resources?q=list-&sort=name', 'list', resourceRows(page)],
  ];
  for (const [path, prefix, rows] of views) {
    await visit(page, url + path);
    const first = await addLiar(`${prefix}-b`);
    await expect(rows).toContainText([`${prefix}-b`]);
    await rows.first().hover();
    const place = await rows.first().boundingBox();

    await addLiar(`${prefix}-a`);
    await plane.api.delete(first);
    await expect(page.getByText(/^1 new (problem|row)/)).toBeVisible();
    await expect(rows).toContainText([/left the list/i]);
    await expect(rows).toContainText([`${prefix}-b`]);
    expect(await rows.first().boundingBox()).toEqual(place);

    await page.mouse.move(0, 0);
    await expect(rows).toHaveText([new RegExp(`${prefix}-a`)]);
  }
});

test('the kind picker changes what is watched, and keeps the choice', async ({ page, launch }) => {
  const url = await watch(launch);
  const gadget = page.getByRole('link', { name: 'Gadget' });
  await visit(page, `${url}/coverage`);
  await expect(gadget).toBeVisible();
  await page.getByRole('button', { name: 'Choose kinds' }).click();
  await page.getByRole('checkbox', { name: /Gadget/ }).uncheck();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('kinds chosen here')).toBeVisible();
  await expect(gadget).toBeHidden();

  await visit(page, `${url}/coverage`);
  await page.getByRole('button', { name: 'Choose kinds' }).click();
  await expect(page.getByRole('checkbox', { name: /Gadget/ })).not.toBeChecked();
  await page.getByRole('button', { name: 'Go back to the flags' }).click();
  await expect(gadget).toBeVisible();
});

test('says what is forbidden, and that a dead cluster is stale until it is retired', async ({
  page,
  launch,
}) => {
  const user = plane.newUser();
  await plane.api.grant(user, [
    { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: READ },
    { apiGroups: [GROUP], resources: ['widgets'], verbs: READ },
  ]);
  await addLiar('unseen');
  const failed = await plane.api.create(widgets.object('admitted'));
  await plane.api.patchStatus(failed, { phase: 'Failed' });
  const url = await watch(launch, { user });
  await visit(page, url);
  await expect(problemRows(page)).toContainText(['admitted']);
  await expect(
    page.getByText(/Not all is checked.*cannot read gadgets\S+, .*secrets/),
  ).toBeVisible();
  await page.getByRole('link', { name: 'See why' }).click();
  await expect(
    page.getByRole('listitem').filter({ has: page.getByRole('link', { name: 'Gadget' }) }),
  ).toContainText('Forbidden');
  await expect(page.getByText(/^crosscheck doctor --context /)).toBeVisible();

  await plane.killApiServer();
  const stale = page.getByText(/test has been stale since \d{4}-/);
  await expect(stale).toBeVisible();
  await expectAccessible(page);

  const { resources } = await (
    await page.request.get(`${url}/api/v1/resources?name=unseen`)
  ).json();
  for (const path of ['/', `/r/${resources[0].id}`]) {
    await visit(page, url + path);
    const description = page.locator('meta[property="og:description"]');
    await expect(description).toHaveAttribute('content', /test not observed since/);
  }
  await expect(verdictOn(page)).toContainText('Last reported Ready=True, and may have changed');

  await visit(page, `${url}/coverage`);
  await page.getByRole('button', { name: 'Retire' }).click();
  await page.getByRole('button', { name: 'Retire cluster' }).click();
  await expect(page.getByText('No cluster is being read')).toBeVisible();
  await expect(stale).toBeHidden();
});
