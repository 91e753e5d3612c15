import { expect } from '@playwright/test';
import { freePort, LOOPBACK } from '../lab/control-plane/ports';
import { verdictOn } from './resource-page';
import { startNginx } from '../lab/nginx';
import { problemRows, smallCapture, test, visit } from './fixtures';

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

for (const subPath of ['', '/tools/crosscheck']) {
  test(`works behind nginx at ${subPath || 'the root'}`, async ({ page, launch }) => {
    const publicUrl = `http://${LOOPBACK}:${await freePort()}${subPath}`;
    const crosscheck = await launch([...smallCapture(), '--public-url', publicUrl]);
    await crosscheck.ready();
    const nginx = await startNginx(new URL(publicUrl), new URL(crosscheck.url), crosscheck.home);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.context().on('response', (response) => {
      if (response.status() >= 400 || !response.url().startsWith(publicUrl))
        faults.push(response.url());
    });

    try {
      // Only the stream can tell the open page of a mute that is made behind its back.
      await visit(page, publicUrl);
      const row = problemRows(page).filter({ hasText: 'Secret depot/parcels-uri' });
      await expect(row.first()).toBeVisible();
      await crosscheck.send('POST', 'mutes', {
        rule: 'missing-reference',
        reason: 'Being rotated',
      });
      await expect(row).toHaveCount(0);

      await page.getByRole('link', { name: '1 muted' }).click();
      await page.locator(`a[href^="${subPath}/r/"]`).first().click();
      await expect(verdictOn(page)).toBeVisible();
      await page.getByRole('button', { name: 'Share', exact: true }).first().click();
      await page.getByRole('button', { name: 'Freeze', exact: true }).click();
      await expect(page.getByRole('link', { name: 'the snapshot' })).toBeVisible();
      await page.getByRole('button', { name: 'Copy link', exact: true }).first().click();
      const copied = () => page.evaluate(() => navigator.clipboard.readText());
      await expect.poll(copied).toContain(`${publicUrl}/s/`);

      const link = await copied();
      await page.goto(link);
      await expect(page.getByRole('region', { name: 'Snapshot' })).toBeVisible();
      // Asked directly, it cannot have taken the address from the request.
      const direct = await (await fetch(link.replace(publicUrl, crosscheck.url))).text();
      const [, picture] = /property="og:image" content="([^"]+)"/.exec(direct);
      expect(picture).toContain(`${publicUrl}/s/`);
      expect((await fetch(picture)).headers.get('content-type')).toBe('image/png');
      expect(faults).toEqual([]);
    } finally {
      await nginx.kill();
    }
  });
}
