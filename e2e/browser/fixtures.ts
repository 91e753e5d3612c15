// Every spec takes `test` from here. Playwright starts a new browser and demo for each other `test`.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import type { Locator, Page } from '@playwright/test';
import { startCrosscheck } from '../lab/crosscheck-process';
import type { CrosscheckProcess } from '../lab/crosscheck-process';
import { RELAY_DUMP } from '../lab/sample-captures';
import { crowdedCapture } from './crowded-capture';

interface TestFixtures {
  /** Starts `crosscheck` with these arguments, and stops it when the test ends. */
  launch: typeof startCrosscheck;
}

interface WorkerFixtures {
  /** One ready demo for all tests. A test that changes it must undo that, or launch its own. */
  demo: CrosscheckProcess;
  /** The same, over a capture of 3,000 resources. */
  crowd: CrosscheckProcess;
}

async function serve(
  args: string[],
  use: (crosscheck: CrosscheckProcess) => Promise<void>,
): Promise<void> {
  const crosscheck = await startCrosscheck(args);
  try {
    await crosscheck.ready();
    await use(crosscheck);
  } finally {
    await crosscheck.stop();
  }
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its pattern. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  async launch({}, use) {
    const launched: CrosscheckProcess[] = [];
    await use(async (args, options) => {
      const crosscheck = await startCrosscheck(args, options);
      launched.push(crosscheck);
      return crosscheck;
    });
    await Promise.all(launched.map((crosscheck) => crosscheck.stop()));
  },
  demo: [({}, use) => serve(['--demo'], use), { scope: 'worker', timeout: 180_000 }],
  crowd: [
    async ({}, use) => {
      const folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-crowd-'));
      await serve(crowdedCapture(folder), use).finally(() => rmSync(folder, { recursive: true }));
    },
    { scope: 'worker', timeout: 180_000 },
  ],
});

/** The arguments that open a capture of one resource, which is ready much sooner than the demo. */
export function smallCapture(): string[] {
  const file = test.info().outputPath('depot.yaml');
  writeFileSync(file, RELAY_DUMP);
  return ['open', file];
}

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

/** Checks the page as it stands with axe. A theme changes only colours, so dark has only those rules. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    // The usual mode opens a blank page for each run, to merge frames that these pages do not have.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const found = (await axe.analyze()).violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`,
    );
    expect.soft(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}
