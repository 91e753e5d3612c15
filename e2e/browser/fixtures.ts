import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { startCrosscheck } from '../lab/crosscheck-process';
import type { CrosscheckProcess } from '../lab/crosscheck-process';
import { test as base } from './test';
import { crowdedCapture } from './crowded-capture';

export const test = base.extend<object, { crowd: CrosscheckProcess }>({
  crowd: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern.
    async ({}, use) => {
      const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-crowd-'));
      const crowd = await startCrosscheck(crowdedCapture(folder));
      try {
        await crowd.ready();
        await use(crowd);
      } finally {
        await crowd.stop();
        rmSync(folder, { recursive: true });
      }
    },
    { scope: 'worker', timeout: 180_000 },
  ],
});

/** The header says how fresh the page is only once it runs in the browser and has the stream. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page
    .getByRole('banner')
    .getByRole('link', { name: /^(Live|Capture|Stale|Reading)$/ })
    .waitFor();
}

export function problemRows(page: Page): Locator {
  return page.getByRole('list', { name: 'Problems', exact: true }).locator('> li');
}

export function resourceRows(page: Page): Locator {
  return page.getByRole('list', { name: 'Resources', exact: true }).getByRole('listitem');
}
