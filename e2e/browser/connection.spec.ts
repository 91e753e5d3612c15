import { expect } from '@playwright/test';
import { FlakyLink } from '../lab/control-plane/flaky-link';
import { problemRows, test as base, visit } from './fixtures';

const LOST = /No connection to Crosscheck since \d{4}-/;
const MUTE = { rule: 'flapping', name: 'nothing-has-this-name', reason: 'Added from outside' };

const test = base.extend({
  async relay({ crowd }, use) {
    const link = new FlakyLink(Number(new URL(crowd.url).port));
    await use({ link, url: `http://127.0.0.1:${await link.listen()}` });
    link.close();
  },
});

test.afterEach(async ({ crowd }) => {
  for (const { id } of (await crowd.get('mutes')).mutes) await crowd.send('DELETE', `mutes/${id}`);
});

test('says when the connection is lost, and catches up when it is back', async ({
  page,
  crowd,
  relay,
}) => {
  await visit(page, `${relay.url}/mutes`);
  await expect(page.getByText('Nothing is muted')).toBeVisible();
  relay.link.refuse();
  await expect(page.getByText(LOST)).toBeVisible();
  await expect(page.getByRole('link', { name: 'Disconnected' })).toBeVisible();

  await crowd.send('POST', 'mutes', MUTE);
  relay.link.restore();
  await expect(page.getByText(MUTE.reason)).toBeVisible();
  await expect(page.getByText(LOST)).toBeHidden();
});

test('notices a connection that stays open but carries no pings', async ({ page, relay }) => {
  await page.clock.install();
  await visit(page, relay.url);
  await expect(problemRows(page).first()).toBeVisible();
  relay.link.silence();
  await page.clock.fastForward(30_000);
  await expect(page.getByText(LOST)).toBeVisible();
  await expect(problemRows(page).first()).toBeVisible();
});

async function openTabs(context, url) {
  const streams = [];
  context.on('request', (request) => request.url().endsWith('/stream') && streams.push(request));
  const tabs = [await context.newPage(), await context.newPage()];
  for (const tab of tabs) await visit(tab, url);
  return { tabs, streams };
}

test('tabs share one stream, and another takes over when its holder closes', async ({
  context,
  crowd,
}) => {
  const { tabs, streams } = await openTabs(context, `${crowd.url}/mutes`);
  await crowd.send('POST', 'mutes', MUTE);
  for (const tab of tabs) await expect(tab.getByText(MUTE.reason)).toBeVisible();
  expect(streams).toHaveLength(1);

  await tabs[0].close();
  await crowd.send('POST', 'mutes', { ...MUTE, name: 'nor-this', reason: 'After the handover' });
  await expect(tabs[1].getByText('After the handover')).toBeVisible();
  expect(streams).toHaveLength(2);
});

test('without Web Locks, each tab has its own stream', async ({ context, crowd }) => {
  await context.addInitScript(() => delete Navigator.prototype.locks);
  const { tabs, streams } = await openTabs(context, `${crowd.url}/mutes`);
  await crowd.send('POST', 'mutes', MUTE);
  for (const tab of tabs) await expect(tab.getByText(MUTE.reason)).toBeVisible();
  expect(streams).toHaveLength(2);
});
