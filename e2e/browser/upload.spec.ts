import { readFileSync } from 'node:fs';
import { buffer as bufferOf } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { pack } from 'tar-stream';
import { RELAY_DUMP } from '@/e2e/lab/sample-captures';
import { expectAccessible, problemRows, test, visit } from './fixtures';

const dialogOn = (page) => page.getByRole('dialog', { name: 'Open a capture' });
const noticesOn = (page) => page.getByRole('region', { name: 'About this data' });

async function drag(page, files, ...events) {
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  for (const event of events) await page.dispatchEvent('main', event, { dataTransfer });
}

test.beforeEach(({ page, demo }) => visit(page, demo.url));

test.afterEach(async ({ demo }) => {
  for (const { key } of (await demo.get('captures')).sources)
    await demo.send('DELETE', `sources/${key}`);
});

test('a dropped file opens as a capture that says what it lacks, until removed', async ({
  page,
  demo,
}) => {
  await drag(page, { 'depot.yaml': RELAY_DUMP }, 'dragenter');
  await expect(page.getByText('Drop to open as a capture')).toBeVisible();
  // A small file is read too quickly for its progress to be seen, so it is held until it has been.
  await page.route(/\/api\/v1\/captures\?/, async (route) => {
    await expect(dialogOn(page).getByRole('progressbar', { name: /depot\.yaml/ })).toBeVisible();
    await route.continue();
  });
  await drag(page, { 'depot.yaml': RELAY_DUMP }, 'drop');

  await expect(page).toHaveURL(/\?source=capture-/);
  await expect(noticesOn(page)).toContainText(/Capture\. This shows depot \(upload\) as of .*2025/);
  await expect(problemRows(page)).toHaveText([/Secret depot\/parcels-uri is not in this capture/]);
  await expect(page.getByRole('list', { name: 'Not checked' })).toContainText(
    'kubectl -n depot get events',
  );
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Remove upload' }).click();
  await page.getByRole('button', { name: 'Remove for good' }).click();
  await expect(page).toHaveURL(`${demo.url}/`);
  expect((await demo.get('captures')).sources).toEqual([]);
});

test('a pasted table opens as its rows, however old they are', async ({ page }) => {
  const table = [
    '$ kubectl get kilns -n yard',
    'NAME    READY   STATUS                  AGE',
    'north   True    Fired                   12d',
    'south   False   Failed: no fuel left    12d',
  ];
  await drag(page, { 'paste.txt': table.join('\n') }, 'drop');
  await expect(page.getByRole('list', { name: 'Longstanding problems' })).toContainText('south');
});

test('a lone object says first that its time is not known', async ({ page }) => {
  const metadata = { name: 'nightly', creationTimestamp: '2025-03-04T10:00:00Z' };
  const status = { phase: 'Running', startTime: metadata.creationTimestamp };
  const run = { apiVersion: 'example.com/v1', kind: 'BackupRun', metadata, status };
  await drag(page, { 'run.json': JSON.stringify(run) }, 'drop');
  await expect(noticesOn(page).getByText(/does not say when it was taken/)).toBeVisible();
});

test('an archive of nine clusters opens, and is removed, as one upload', async ({ page, demo }) => {
  const archive = pack();
  for (let index = 1; index <= 9; index++)
    archive.entry({ name: `clusters/c${index}/all.yaml` }, RELAY_DUMP);
  archive.finalize();
  await page.getByRole('button', { name: 'Open a capture' }).click();
  const file = { name: 'fleet.tar', mimeType: '', buffer: await bufferOf(archive) };
  await page.getByLabel('Choose a file').setInputFiles(file);
  await expect(page.getByText('Only one upload of 9 clusters')).toBeVisible();
  await expect(page.getByText('all 9 resources')).toBeVisible();

  await page.getByRole('button', { name: 'Remove upload' }).click();
  await page.getByRole('button', { name: 'Remove for good' }).click();
  await expect(page).toHaveURL(`${demo.url}/`);
  expect((await demo.get('captures')).sources).toEqual([]);
});

test('pasted text is shown first, then opened and listed', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((text) => navigator.clipboard.writeText(text), RELAY_DUMP);
  await page.keyboard.press('ControlOrMeta+V');
  await expect(dialogOn(page).getByLabel('Or paste text')).toHaveValue(RELAY_DUMP.trimEnd());
  await page.getByRole('button', { name: 'Open the text' }).click();
  await expect(noticesOn(page)).toContainText('This shows pasted text (upload)');

  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(noticesOn(page)).toContainText('not live: pasted text (upload)');
  await page.getByRole('button', { name: 'Open a capture' }).click();
  await expect(page.getByRole('region', { name: 'Uploads' })).toContainText('1 resource');
  await expectAccessible(page);
});

test('a bad file is explained, and a downloaded export is taken in its place', async ({
  page,
  demo,
}) => {
  const [worst] = (await demo.get('resources?limit=1')).resources;
  await visit(page, `${demo.url}/r/${worst.id}`);
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export' }).click();
  const buffer = readFileSync(await (await downloading).path());

  await drag(page, { 'a.yaml': RELAY_DUMP, 'b.yaml': RELAY_DUMP }, 'drop');
  await expect(dialogOn(page).getByRole('alert')).toContainText('into one .tar.gz or .zip');
  await drag(page, { 'notes.txt': 'nothing of use' }, 'drop');
  await expect(dialogOn(page).getByRole('alert')).toContainText(
    'no Kubernetes objects in notes.txt',
  );

  await page.getByLabel('Choose a file').setInputFiles({ name: 'saved', mimeType: '', buffer });
  await expect(noticesOn(page)).toContainText(`This shows ${worst.cluster} (upload)`);
  await expect(problemRows(page).first()).toContainText(worst.name);
});
