import { expect } from '@playwright/test';
import { startControlPlane } from '../lab/control-plane/control-plane';
import { timelineOn, verdictOn } from './resource-page';
import { expectAccessible, problemRows, resourceRows, test, visit } from './fixtures';

const GROUP = 'browse.example.com';
const READ = ['get', 'list', 'watch'];
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

let plane;
let widgets;

test.beforeAll(async () => {
  plane = await startControlPlane();
  const columns = [
    { name: 'Answer', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  ];
  widgets = await plane.api.createCrd({ group: GROUP, kind: 'Widget', columns });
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
    await expect(page.getByText(/^1 new (problem|row)/)).toBeVisible();
    await plane.api.delete(first);
    await expect(rows).toContainText([/left the list/i]);
    await expect(rows).toContainText([`${prefix}-b`]);
    expect(await rows.first().boundingBox()).toEqual(place);

    await page.mouse.move(0, 0);
    await expect(rows).toHaveText([new RegExp(`${prefix}-a`)]);
  }
});

test("the list of one kind has its CRD's printer columns", async ({ page, launch }) => {
  await addLiar('printed');
  await visit(page, `${await watch(launch)}/resources?kind=Widget&name=printed`);
  await expect(resourceRows(page)).toContainText(['Answer: True']);
});

test('shows what is pending, what is configuration, and a key that is missing', async ({
  page,
  launch,
}) => {
  const { api } = plane;
  const settings = await api.createCrd({ group: GROUP, kind: 'Setting', status: false });
  await api.create(settings.object('plain'));
  const metadata = { name: 'half', namespace: 'default' };
  await api.create({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { user: 'a' } });
  const spec = { passwordSecretRef: { name: 'half', key: 'password' } };
  await api.patchStatus(await api.create(widgets.object('keyless', { spec })), READY);
  const url = await watch(launch);

  await visit(page, `${url}/resources?configuration=true&kind=Setting`);
  await expect(resourceRows(page)).toContainText([/plain.*Configuration/]);

  await visit(page, `${url}/c/test/${GROUP}/Widget/default/keyless`);
  await expect(page.getByRole('list', { name: 'What it depends on' })).toContainText('Key missing');
  await expect(timelineOn(page).getByText('Incomplete · no key password')).toBeVisible();

  await api.patchStatus(await api.apply(widgets.object('behind', { spec: { size: 1 } })), {
    ...READY,
    observedGeneration: 1,
  });
  await api.apply(widgets.object('behind', { spec: { size: 2 } }));
  await visit(page, `${url}/resources?pending=true&name=behind`);
  await resourceRows(page).getByRole('link').click();
  await expect(verdictOn(page)).toContainText(/^Pending, due in \d+ min/);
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
  await page.getByRole('button', { name: 'Use the command line’s choice' }).click();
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
    page.getByText(/Not all is checked.*cannot read gadgets\S+, .*events/),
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
  await expect(page.getByText('No cluster is being read', { exact: true })).toBeVisible();
  await expect(page.getByText(/test is retired.*restart Crosscheck/)).toBeVisible();
  await expect(stale).toBeHidden();
});
