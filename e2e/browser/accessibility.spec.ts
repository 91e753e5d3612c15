import { expect } from '@playwright/test';
import { expectAccessible, test, visit } from './fixtures';

async function settle(page) {
  await expect(page.getByText('Loading', { exact: true })).toHaveCount(0);
}

test('every page is accessible, within its CSP, and fits a phone', async ({ page, demo }) => {
  const { controllers } = await demo.get('controllers');
  const { problems } = await demo.get('inbox');
  const group = problems.find(({ count }) => count > 1);
  const paths = [
    '/',
    `/p/${group.id}`,
    '/resources',
    '/changes?limit=15',
    '/coverage',
    `/controllers/${controllers[0].id}`,
    '/mutes',
    '/nowhere',
  ];
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /Content.Security/.test(message.text()) && faults.push(message.text()),
  );

  for (const path of paths) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await visit(page, demo.url + path);
    await settle(page);
    await expect(page.getByText('These clusters are simulated')).toBeVisible();
    await expectAccessible(page);
    await page.setViewportSize({ width: 360, height: 740 });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), path)
      .toBeLessThanOrEqual(360);
  }
  expect(faults).toEqual([]);
});

test('every overlay is accessible, and gives the focus back', async ({ page, demo }) => {
  const overlays = [
    ['/mutes', 'New mute', 'dialog'],
    ['/mutes', 'Jump to…', 'dialog'],
    ['/mutes', 'Preferences', 'menu'],
    ['/coverage', 'Choose kinds', 'dialog'],
  ];
  for (const [path, name, role] of overlays) {
    await visit(page, demo.url + path);
    const opener = page.getByRole('button', { name }).first();
    await opener.click();
    await expect(page.getByRole(role)).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expect(opener).toBeFocused();
  }
});
