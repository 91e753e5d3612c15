// Writes the docs' screenshots from the demo.
import path from 'node:path';
import { chromium } from '@playwright/test';
import type { Browser } from '@playwright/test';
import { CHROMIUM_ARGS, findChromium } from '../lab/chromium';
import { startCrosscheck } from '../lab/crosscheck-process';
import type { Inbox } from '@/lib/api/overview';
import type { ResourceList } from '@/lib/api/resource';
import {
  COVERAGE_PATH,
  overviewPath,
  problemPath,
  resourcePath,
  resourcesPath,
} from '@/lib/dashboard/links';
import { packageRoot } from '@/server/common/package-root';

async function shoot(
  browser: Browser,
  name: string,
  url: string,
  colorScheme: 'light' | 'dark' = 'light',
): Promise<void> {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: 1.5,
    colorScheme,
  });
  await page.goto(url);
  await page.getByRole('link', { name: 'Live', exact: true }).waitFor();
  await page.waitForFunction(
    () => document.fonts.status === 'loaded' && !document.querySelector('[class*="animate-pulse"]'),
  );
  await page.screenshot({ path: path.join(packageRoot, 'docs/images', `${name}.png`) });
  await page.close();
}

const demo = await startCrosscheck(['--demo']);
try {
  await demo.ready();
  const { resources } = await demo.get<ResourceList>(
    'resources?kind=Shovel&rule=missing-reference',
  );
  if (!resources[0]) throw new Error('The demo has no resource with a missing reference.');
  const [contest] = (await demo.get<Inbox>('inbox?rule=competing-controllers')).problems;
  if (!contest) throw new Error('The demo has no problem that spans two clusters.');
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
  await shoot(browser, 'problem', demo.url + problemPath(contest.id));
  await shoot(browser, 'overview', demo.url + overviewPath());
  await shoot(browser, 'overview-dark', demo.url + overviewPath(), 'dark');
  await shoot(browser, 'resources', demo.url + resourcesPath());
  await shoot(browser, 'coverage', demo.url + COVERAGE_PATH);
  await shoot(browser, 'resource', demo.url + resourcePath(resources[0].id));
  await browser.close();
} finally {
  await demo.stop();
}
