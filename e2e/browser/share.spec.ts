import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import type { Page } from '@playwright/test';
import { startControlPlane } from '../lab/control-plane/control-plane';
import { resourceUrl, timelineOn, verdictOn } from './resource-page';
import { expectAccessible, test } from './fixtures';

const FEDERATION = 'kind=Federation&name=north-depot';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const clipboardOf = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const press = (page: Page, name: string) =>
  page.getByRole('button', { name, exact: true }).first().click();

async function copied(page: Page, button: string): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await press(page, button);
  await expect.poll(() => clipboardOf(page)).not.toBe('');
  return clipboardOf(page);
}

async function downloaded(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  const file = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

async function freeze(page: Page, note: string): Promise<string> {
  await page.getByRole('textbox', { name: 'Note' }).fill(note);
  await press(page, 'Freeze');
  await expect(page.getByRole('link', { name: 'the snapshot' })).toBeVisible();
  return copied(page, 'Copy link');
}

const sizeOfPng = (png: Buffer) => [
  png.toString('latin1', 1, 4),
  png.readUInt32BE(16),
  png.readUInt32BE(20),
];

test('a link and a snapshot still tell of a fault after its repair', async ({
  page,
  browser,
  launch,
}) => {
  const cluster = await startControlPlane();
  try {
    const { api } = cluster;
    const relays = await api.createCrd({ group: 'example.com', kind: 'Relay' });
    const relay = relays.object('orders', { spec: { secretRef: { name: 'orders-uri' } } });
    await api.create(relay);
    await api.patchStatus(relay, { conditions: [{ type: 'Ready', status: 'True' }] });
    const crosscheck = await launch(['--kubeconfig', cluster.kubeconfig()]);
    const fault = /Secret default\/orders-uri does not exist/;

    await page.goto(await resourceUrl(crosscheck, 'kind=Relay'));
    await expect(verdictOn(page)).toContainText(fault);
    await verdictOn(page)
      .getByRole('button', { name: /spec\.secretRef/ })
      .click();
    await press(page, 'Share');
    await expect(page.getByText('This link only works on this machine')).toBeVisible();
    const link = await copied(page, 'Copy link');
    expect(link).toMatch(/^http:.*\/r\/.+\?from=\d{4}-.*&to=\d{4}-.*&evidence=/);
    const snapshot = await freeze(page, 'Rotating <b>now</b>');

    await api.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'orders-uri' } });
    const reader = await (await browser.newContext()).newPage();
    await reader.goto(link);
    await expect(verdictOn(reader).getByRole('heading', { level: 2 })).toContainText(
      /^Reports ready, and nothing/,
    );
    await expect(verdictOn(reader)).toContainText(/kubectl --context \S+ -n default describe/);
    await expect(reader.locator('summary', { hasText: fault })).toContainText('Fixed');
    await expect(reader.getByRole('button', { pressed: true })).toContainText('spec.secretRef');
    const sentFrom = Date.parse(new URL(link).searchParams.get('from'));
    await expect(timelineOn(reader)).toHaveAttribute('aria-valuemin', String(sentFrom));
    await expectAccessible(reader);

    await reader.goto(snapshot);
    const banner = reader.getByRole('region', { name: 'Snapshot' });
    await expect(verdictOn(reader)).toContainText(fault);
    await expect(reader.getByRole('button', { pressed: true })).toContainText('spec.secretRef');
    await expect(banner).toContainText('Rotating <b>now</b>');
    await expect(banner.getByRole('listitem').filter({ hasText: fault })).toContainText('Closed');
    await expectAccessible(reader);

    await api.delete(relay);
    await expect(banner).toContainText('The resource has been deleted');
    await api.create(relay);
    await reader.goto(link);
    await expect(verdictOn(reader)).toContainText('Was deleted');
    await reader.getByRole('link', { name: 'See the one that replaced it' }).click();
    await reader.getByRole('link', { name: 'See the earlier one' }).click();
    await expect(reader).toHaveURL(link.split('?')[0]);

    await reader.goto(snapshot);
    await press(reader, 'Delete');
    await press(reader, 'Delete snapshot');
    await expect(reader.getByText('No snapshots')).toBeVisible();
    expect((await reader.request.get(snapshot)).status()).toBe(404);
    await reader.context().close();
  } finally {
    await cluster.stop();
  }
});

test('copies text and an image, and saves a file that needs nothing', async ({ page, demo }) => {
  const url = await resourceUrl(demo, FEDERATION);
  await page.goto(url);
  await press(page, 'Share');
  expect(await copied(page, 'Copy for Slack')).toMatch(/^\*Critical: [^]*```kubectl [^]*\nhttp:/);
  expect(await copied(page, 'Copy Markdown')).toContain(`[Open in Crosscheck](<${url}?from=`);
  await press(page, 'Copy image');
  await expect(page.getByText('Copied as an image')).toBeVisible();
  const types = await page.evaluate(async () => (await navigator.clipboard.read())[0].types);
  expect(types).toEqual(['image/png']);
  await expectAccessible(page);

  const file = pathToFileURL(await downloaded(page, 'Download HTML')).href;
  const requests = [];
  await page.goto('about:blank');
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(file);
  await expect(page.getByRole('heading', { name: 'Timeline' })).toBeVisible();
  await expect(page.locator('code', { hasText: 'depot-broker' }).first()).toBeVisible();
  await expect(page.locator('script')).toHaveCount(0);
  expect(requests).toEqual([file]);
  await expectAccessible(page);
});

test('still copies where the page has no clipboard', async ({ page, context, demo }) => {
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'clipboard'));
  const url = await resourceUrl(demo, FEDERATION);
  await page.goto(url);
  await press(page, 'Share');
  expect(sizeOfPng(readFileSync(await downloaded(page, 'Copy image')))).toEqual(['PNG', 1200, 630]);
  await press(page, 'Copy link');
  await expect(page.getByText('Copied', { exact: true })).toBeAttached();

  const other = await context.newPage();
  await other.goto(`${demo.url}/healthz`);
  expect(await clipboardOf(other)).toContain(`${url}?from=`);
});

test('freezes a filtered view', async ({ page, demo }) => {
  await page.goto(`${demo.url}/resources?kind=Shovel`);
  await press(page, 'Share');
  expect(await copied(page, 'Copy link')).toBe(`${demo.url}/resources?kind=Shovel`);
  expect(await copied(page, 'Copy for Slack')).toContain('Shovel shop/returns');
  expect(
    sizeOfPng(
      await (await page.request.get(`${demo.url}/resources/preview.png?kind=Shovel`)).body(),
    ),
  ).toEqual(['PNG', 1200, 630]);
  expect(readFileSync(await downloaded(page, 'Download HTML'), 'utf8')).toContain(
    'Shovel shop/invoices',
  );

  await page.goto(await freeze(page, 'All the shovels'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('3 resources with kind Shovel');
  await page.locator('summary', { hasText: 'Shovel shop/returns' }).click();
  await expect(verdictOn(page)).toContainText('Honest failure');
  await expectAccessible(page);
});

test('previews in the head for any user agent, under a sub-path', async ({
  page,
  request,
  launch,
}) => {
  const publicUrl = 'https://crosscheck.example/ops';
  const crosscheck = await launch(['--demo', '--public-url', publicUrl]);
  await crosscheck.ready();
  const local = `http://127.0.0.1:${new URL(crosscheck.url).port}/ops`;
  await page.goto(await resourceUrl(crosscheck, FEDERATION));
  await press(page, 'Share');
  const link = await copied(page, 'Copy link');
  await expect(page.getByText('only works on this machine')).toHaveCount(0);

  for (const shared of [link, await freeze(page, '🔥 火')]) {
    expect(shared).toMatch(/^https:\/\/crosscheck\.example\/ops\/[rs]\//);
    let picture = '';
    for (const agent of ['Slackbot-LinkExpanding 1.0', 'Mozilla/5.0 Chrome/130', '']) {
      const response = await request.get(shared.replace(publicUrl, local), {
        headers: { 'user-agent': agent },
      });
      const [head] = (await response.text()).split('</head>');
      expect(head).toMatch(/property="og:title" content="Critical: /);
      expect(head).toMatch(/name="twitter:description" content="Federation logistics\/north-depot/);
      expect(head).not.toContain('Reconciler error');
      [, picture] = /property="og:image" content="([^"]+)"/.exec(head);
    }
    const response = await request.get(picture.replace(publicUrl, local).replaceAll('&amp;', '&'));
    expect(sizeOfPng(await response.body())).toEqual(['PNG', 1200, 630]);
  }
});
