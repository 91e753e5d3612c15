import { expect } from '@playwright/test';
import { verdictOn } from './resource-page';
import { RULES } from '@/lib/rules/all-rules';
import { MARKUP } from './crowded-capture';
import { problemRows, resourceRows, test, visit } from './fixtures';

test('forty resources that lack one Secret are one row, which opens', async ({ page, crowd }) => {
  await visit(page, crowd.url);
  await expect(page.getByText(/^This shows .* as of 2025-03-0/)).toBeVisible();
  const group = problemRows(page).filter({ hasText: 'broker-uri' });
  await expect(group).toHaveCount(1);
  await expect(problemRows(page).first()).toContainText('broker-uri');
  await expect(group).toContainText('40 resources');

  await group.getByRole('link').click();
  await expect(page.getByText(RULES['missing-reference'].nextStep)).toBeVisible();
  await page.getByRole('link', { name: 'List all 40' }).click();
  await expect(page.getByRole('heading', { name: '40 resources' })).toBeVisible();

  await page.goBack();
  const tree = page.getByRole('list', { name: 'Affected resources' });
  await tree.getByText(/^40 \w+ resources/).click();
  await tree
    .getByRole('link', { name: /shop\/queue-/ })
    .first()
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('queue-');
  await expect(verdictOn(page)).toContainText(RULES['missing-reference'].nextStep);
});

test('a search that finds no problem leads to the resources that it does find', async ({
  page,
  crowd,
}) => {
  await visit(page, `${crowd.url}/?q=widget-001234`);
  await page.getByRole('link', { name: 'List the 1 matching resource' }).click();
  await expect(resourceRows(page)).toContainText(['widget-001234']);
});

test('honest failures are marked, and old problems are folded', async ({ page, crowd }) => {
  await visit(page, `${crowd.url}/?namespace=shop`);
  await expect(problemRows(page).filter({ hasText: 'shop/honest' })).toContainText(
    'Honest failure',
  );
  await expect(page.getByText(/shop\/relic-/)).toBeHidden();
  await page.getByRole('button', { name: /Longstanding/ }).click();
  await expect(page.getByText(/shop\/relic-/).first()).toBeVisible();
});

test('text from a cluster stays text', async ({ page, crowd }) => {
  await visit(page, `${crowd.url}/resources?state=failed`);
  await expect(resourceRows(page)).toContainText([MARKUP]);
  await expect(page.locator('main img')).toHaveCount(0);
});

test('filters and sorting survive Back and a reload', async ({ page, crowd }) => {
  await visit(page, `${crowd.url}/resources`);
  const search = page.getByRole('searchbox');
  await page.getByRole('combobox', { name: 'Kind' }).selectOption({ label: 'Queue' });
  await expect(page.getByRole('heading', { name: '40 resources' })).toBeVisible();
  await search.pressSequentially('queue-00001');
  await expect(resourceRows(page)).toHaveCount(10);
  await page.getByRole('button', { name: 'Sort by Name', exact: true }).click();
  await expect(page).toHaveURL(/sort=name/);
  await page.getByRole('button', { name: 'Sort by Name', exact: true, pressed: true }).click();
  await expect(resourceRows(page).first()).toContainText('queue-000019');
  await expect(page).toHaveURL(/reverse=true/);

  await page.reload();
  await expect(resourceRows(page).first()).toContainText('queue-000019');
  await expect(search).toHaveValue('queue-00001');
  await page.goBack();
  await expect(resourceRows(page).first()).toContainText('queue-000010');
  await page.goBack();
  await expect(page.getByRole('button', { name: 'Sort by Finding', pressed: true })).toBeVisible();
  await page.goBack();
  await expect(search).toHaveValue('');
  await expect(page.getByRole('heading', { name: '40 resources' })).toBeVisible();
});

test('a broken label selector is explained, and can be mended', async ({ page, crowd }) => {
  await visit(page, `${crowd.url}/resources?labels=${encodeURIComponent('kind in (')}`);
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/selector/i);
  await page.getByRole('textbox', { name: 'Labels' }).fill('kind=relic');
  await page.keyboard.press('Enter');
  await expect(resourceRows(page)).toHaveCount(4);
});

test('a long list draws only what is in view, and Back returns to the place', async ({
  page,
  crowd,
}) => {
  await visit(page, `${crowd.url}/resources?kind=Widget&sort=name`);
  await expect(resourceRows(page).first()).toContainText('honest');
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const last = page.getByRole('link', { name: 'widget-002999' });
  await expect(last).toBeInViewport();
  expect(await resourceRows(page).count()).toBeLessThan(60);

  await last.click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('widget-002999');
  await page.goBack();
  await expect(last).toBeInViewport();
});

test('a muted finding leaves the overview, stays findable, and comes back', async ({
  page,
  crowd,
}) => {
  const overview = `${crowd.url}/?q=lonely`;
  const problem = page.getByRole('link', { name: /lost-login/ });
  await visit(page, overview);
  await problem.hover();
  await page.getByRole('button', { name: 'Mute', exact: true }).click();
  await page.getByLabel('Reason').fill('Being replaced');
  await page.getByLabel('Expires').selectOption('1h');

  await page.getByRole('dialog').getByRole('button', { name: 'Mute' }).click();
  await expect(problem).toBeHidden();

  await page.getByRole('link', { name: '1 muted' }).click();
  await expect(resourceRows(page)).toContainText([/lonely.*Muted/]);
  await page.getByRole('link', { name: 'Mutes' }).click();
  await expect(page.getByRole('list', { name: 'Mutes' })).toContainText(/Being replaced.*Until/);
  await page.getByRole('button', { name: 'Unmute' }).click();
  await expect(page.getByText('Nothing is muted')).toBeVisible();
  await visit(page, overview);
  await expect(problem).toBeVisible();
});

test('what changed is narrowed to a time range', async ({ page, crowd }) => {
  await visit(page, `${crowd.url}/changes?kind=Queue`);
  await expect(page.getByText('40 findings')).toBeVisible();
  await page.getByLabel('To', { exact: true }).fill('2020-01-01T00:00');
  await page.keyboard.press('Enter');
  await expect(page.getByText('No change was seen')).toBeVisible();
  await page.getByRole('button', { name: '15m' }).click();
  await expect(page.getByText('40 findings')).toBeVisible();
});

test('the keyboard reaches a resource, by the palette and by rows', async ({ page, crowd }) => {
  await visit(page, crowd.url);
  await page.keyboard.press('Control+k');
  // The first keys come before the palette's code has loaded.
  await page.keyboard.type('widget-');
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await page.keyboard.type('001234');
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue('widget-001234');
  await expect(page.getByRole('option', { selected: true })).toContainText('shop/widget-001234');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('widget-001234');

  await page.keyboard.type('gr');
  await expect(resourceRows(page).nth(1).getByRole('link')).toBeVisible();
  await page.keyboard.type('jjjk');
  await expect(resourceRows(page).nth(1).getByRole('link')).toBeFocused();
  await page.keyboard.press('/');
  await expect(page.getByRole('searchbox')).toBeFocused();
});

test('the chosen theme is in the HTML, so it never flashes', async ({ page, crowd }) => {
  await visit(page, crowd.url);
  await page.getByRole('button', { name: 'Preferences' }).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(13, 14, 17)');
  expect(await (await page.request.get(crowd.url)).text()).toContain('data-theme="dark"');
});

test('a link to a view previews in a chat', async ({ request, crowd }) => {
  const headOf = async (path) =>
    (await (await request.get(crowd.url + path)).text()).split('</head>')[0];
  for (const path of ['/?kind=Queue', '/resources?kind=Queue']) {
    expect(await headOf(path)).toMatch(/property="og:title" content="[^"]*broker-uri/);
  }
});

test('the overview needs at most 250 KB of compressed JavaScript', async ({ page, crowd }) => {
  await visit(page, crowd.url);
  await expect(problemRows(page).first()).toBeVisible();
  const sizes = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name }) => new URL(name).pathname.endsWith('.js'))
      .map((entry) => entry.encodedBodySize),
  );
  const total = sizes.reduce((sum, size) => sum + size, 0);
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThan(250_000);
});
