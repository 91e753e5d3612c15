import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import type { Page } from '@playwright/test';
import { testActivity } from '@/lib/share/test-content';
import { paramOf, resourceUrl, timelineOn, verdictOn } from './resource-page';
import { expectAccessible, test } from './fixtures';

const FEDERATION = 'kind=Federation&name=north-depot';
const STACK = 'cluster=bootstrap&kind=HeatStack&name=cluster-resources';

async function rangeOf(page: Page) {
  const [from, to] = await timelineOn(page).evaluate((slider) => [
    Number(slider.ariaValueMin),
    Number(slider.ariaValueMax),
  ]);
  return { from, to, length: to - from };
}

/** A point on the first lane's track, a fraction of the way across the timeline. */
async function pointAt(page: Page, fraction: number): Promise<[number, number]> {
  const track = timelineOn(page).locator('[data-lane] > :last-child').first();
  await track.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const box = await track.boundingBox();
  return [box.x + box.width * fraction, box.y + box.height / 2];
}

test('sets the claim beside the evidence, and keeps the selection in the address', async ({
  page,
  demo,
}) => {
  const complaints = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(await resourceUrl(demo, FEDERATION));
  const verdict = verdictOn(page);
  await expect(verdict).toContainText('no status');
  await expect(verdict.getByRole('link', { name: /messaging-topology-operator/ })).toBeVisible();
  await expect(verdict.getByText(/^kubectl /).first()).toBeVisible();
  await expect(verdict.getByRole('button', { name: 'Mute' }).first()).toBeVisible();
  await expect(timelineOn(page).locator('[data-band=disagreement]').last()).toBeVisible();

  await verdict
    .getByRole('button', { name: /depot-broker/ })
    .first()
    .click();
  await expect(page).toHaveURL(/at=.*evidence=/);
  await page.reload();
  await expect(verdict.getByRole('button', { pressed: true })).toContainText('depot-broker');

  const lines = page.getByRole('list', { name: 'Logs and events' }).getByRole('listitem');
  await expect(lines.filter({ hasText: 'depot-broker' })).toContainText(/\d+ times since/);
  await expectAccessible(page);
  await page.getByRole('searchbox', { name: 'Search logs and events' }).fill('no such words');
  await expect(page.getByText('Nothing matches in this range')).toBeVisible();
  expect(complaints).toEqual([]);
});

test('marks an honest failure as one', async ({ page, demo }) => {
  await page.goto(await resourceUrl(demo, 'kind=Shovel&name=returns'));
  await expect(verdictOn(page)).toContainText('Honest failure');
  await expect(verdictOn(page)).toContainText(
    'kubectl -n shop describe shovels.rabbitmq.com returns',
  );
  await expect(timelineOn(page).getByText('False · FailedCreateOrUpdate').last()).toBeVisible();
  await expect(page.getByRole('list', { name: 'What it depends on' })).toContainText('Missing');
  await page.getByRole('tab', { name: 'Conditions' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('failed to parse shovel uri secret');
  await expectAccessible(page);
});

test('shows who removed suspend, and the object before that', async ({ page, demo }) => {
  await page.goto(await resourceUrl(demo, STACK));
  await page.getByRole('tab', { name: 'Changes' }).click();
  const changes = page.getByRole('list', { name: 'Changes' }).getByRole('button');
  await changes.filter({ hasText: 'spec.suspend' }).first().click();
  const difference = page.getByRole('group', { name: 'Difference' });
  await expect(difference.getByRole('deletion').filter({ hasText: 'suspend: true' })).toBeVisible();
  await expect(difference).toContainText(/kustomize-controller(observed|inferred)/);
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Object' }).click();
  const yaml = page.getByRole('group', { name: 'YAML' });
  await expect(yaml).toContainText('kind: HeatStack');
  await expect(yaml).not.toContainText('suspend: true');
  await timelineOn(page).press('ArrowLeft');
  await expect(yaml).toContainText('suspend: true');

  await page.getByRole('button', { name: 'Compare' }).click();
  await expect(timelineOn(page)).toHaveCount(2);
  await page.getByText(/^How the objects differ/).click();
  await expect(page.getByRole('insertion').first()).toBeVisible();
  await expectAccessible(page);
});

test('zooms and pans by mouse and keyboard', async ({ page, demo }) => {
  await page.goto(await resourceUrl(demo, 'kind=Shovel&name=orders'));
  const timeline = timelineOn(page);
  await timeline.press('+');
  await expect(page).toHaveURL(/from=.*to=/);
  const zoomed = await rangeOf(page);
  await timeline.press('Shift+ArrowLeft');
  await expect
    .poll(() => rangeOf(page))
    .toMatchObject({ from: Math.round(zoomed.from - zoomed.length / 5) });

  const before = await rangeOf(page);
  await page.mouse.move(...(await pointAt(page, 0.25)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, 0.75)), { steps: 5 });
  await page.mouse.up();
  await expect
    .poll(async () => (before.from - (await rangeOf(page)).from) / before.length)
    .toBeCloseTo(0.5);

  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await expect.poll(async () => (await rangeOf(page)).length).toBeLessThan(before.length);

  await page.mouse.click(...(await pointAt(page, 0.5)));
  await expect.poll(() => paramOf(page, 'at')).not.toBeNull();
  const { from, length } = await rangeOf(page);
  expect((Date.parse(paramOf(page, 'at')) - from) / length).toBeCloseTo(0.5, 1);

  await page.getByRole('button', { name: 'Range' }).click();
  await page.getByRole('menuitem', { name: 'Last 6 hours' }).click();
  await expect(timeline.locator('[data-band=unobserved]').last()).toBeVisible();
  await page.getByRole('button', { name: 'Local time' }).click();
  await expect(timeline).toHaveAttribute('aria-valuetext', /UTC\..*Reported: Ready/);
  await timeline.press('0');
  await expect.poll(() => paramOf(page, 'from')).toBeNull();
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true });

  test('fits the screen, and zooms by a pinch', async ({ page, demo }) => {
    await page.goto(await resourceUrl(demo, STACK));
    const before = await rangeOf(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

    const screen = await page.context().newCDPSession(page);
    const touch = async (type, ...fractions) => {
      const points = await Promise.all(fractions.map((fraction) => pointAt(page, fraction)));
      const touchPoints = points.map(([x, y]) => ({ x, y }));
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    };
    await touch('touchStart', 0.4, 0.6);
    await touch('touchMove', 0.2, 0.8);
    await touch('touchEnd');
    await expect.poll(async () => before.length / (await rangeOf(page)).length).toBeCloseTo(3, 0);

    await page.touchscreen.tap(...(await pointAt(page, 0.5)));
    await expect(page).toHaveURL(/at=/);
    await expectAccessible(page);
  });
});

test('draws 10,000 transitions with a few elements, and each one when zoomed in', async ({
  page,
  launch,
}, testInfo) => {
  const timeOf = (step) => new Date(Date.UTC(2025, 2, 4) + step * 5000).toISOString();
  const history = Array.from({ length: 10_000 }, (_, step) => {
    const [status, reason] = step % 2 ? ['True', 'Synced'] : ['False', 'SyncFailed'];
    return JSON.stringify({
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      metadata: {
        name: 'restless',
        uid: 'u1',
        resourceVersion: `${step + 1}`,
        creationTimestamp: timeOf(0),
      },
      status: { conditions: [{ type: 'Ready', status, reason, lastTransitionTime: timeOf(step) }] },
    });
  });
  const file = testInfo.outputPath('watch.jsonl');
  writeFileSync(file, history.join('\n'));
  const crosscheck = await launch(['open', file]);
  await crosscheck.ready();
  const url = await resourceUrl(crosscheck, 'name=restless');

  await page.goto(`${url}?from=${timeOf(0)}&to=${timeOf(10_000)}`);
  const ready = timelineOn(page).locator('[data-lane="condition Ready"]');
  await expect(ready).toContainText(/(9,9\d\d|10,000) changes/);
  expect(await timelineOn(page).locator('[data-bar]').count()).toBeLessThan(200);

  await page.goto(`${url}?from=${timeOf(5000)}&to=${timeOf(5006)}`);
  await expect(ready.getByText('True · Synced')).toHaveCount(3);
});

test('answers 404 for an id that it does not know', async ({ request, demo }) => {
  for (const path of ['r/nope', 'r/nope/preview.png', 's/nope', 's/nope/preview.png', 'r/%22%25']) {
    expect((await request.get(`${demo.url}/${path}`)).status(), path).toBe(404);
  }
});

for (const rows of [3, 40]) {
  test(`the focused log row stays put as lines arrive in a list of ${rows}`, async ({
    page,
    demo,
  }) => {
    const start = Date.now() - 120_000;
    const line = (name: string, second: number) => {
      const at = new Date(start + second * 1000).toISOString();
      const text = `${name}.`;
      return testActivity({ key: name, fingerprint: name, text, firstAt: at, lastAt: at });
    };
    let activity = Array.from({ length: rows }, (_, age) => line(`line ${age}`, 50 - age));
    await page.route('**/activity*', (route) =>
      route.fulfill({ json: { activity, total: activity.length, restricted: 0 } }),
    );
    await page.goto(await resourceUrl(demo, FEDERATION));
    const list = page.getByRole('list', { name: 'Logs and events' });
    const row = list.getByRole('button', { name: /line 1\./ });
    await row.focus();
    const { y } = await row.boundingBox();

    // One message is new, and the focused one and the one below it repeat.
    const others = activity.filter(({ key }) => !['line 1', 'line 2'].includes(key));
    activity = [line('line 1', 70), line('line 2', 65), line('newcomer', 60), ...others];
    // A tab that is shown again fetches everything afresh.
    for (const value of [true, false]) {
      await page.evaluate((hidden) => {
        Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    }
    await expect(list).toContainText('newcomer');
    await expect(row).toBeFocused();
    expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2);
  });
}
