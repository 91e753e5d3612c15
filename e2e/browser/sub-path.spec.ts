import { expect } from '@playwright/test';
import { smallCapture, test } from './fixtures';

test('serves the dashboard under a sub-path, within its own CSP', async ({ page, launch }) => {
  const crosscheck = await launch([
    ...smallCapture(),
    '--public-url',
    'https://ops.example/tools/crosscheck',
  ]);
  await crosscheck.ready();
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.context().on('response', (response) => {
    if (response.status() >= 400) faults.push(response.url());
  });

  await page.goto(new URL(crosscheck.url).origin);
  await expect(page).toHaveURL(/\/tools\/crosscheck$/);
  await page.locator('a[href^="/tools/crosscheck/r/"]').first().click();
  await expect(page).toHaveURL(/\/tools\/crosscheck\/r\//);
  const { name } = await crosscheck.get(
    `resources/${new URL(page.url()).pathname.split('/').at(-1)}`,
  );
  await expect(page.getByRole('heading', { level: 1 })).toContainText(name);
  expect(faults).toEqual([]);
});
