import { expect } from '@playwright/test';
import { grantManifests } from '../lab/control-plane/manifests';
import { freePort } from '../lab/control-plane/ports';
import { startCrosscheck } from '../lab/crosscheck-process';
import { startPostgres } from '../lab/postgres';
import { GROUP, HIDDEN, OTHER, PlantedCluster, WIDGETS } from '../lab/sign-in/planted-cluster';
import { CLIENT, startProvider } from '../lab/sign-in/provider';
import { expectAccessible, test } from './fixtures';

let cluster, postgres, provider, crosscheck, secondWeb, url;

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  [cluster, postgres] = await Promise.all([PlantedCluster.start(), startPostgres()]);
  const port = await freePort();
  url = `http://127.0.0.1:${port}/tools/crosscheck`;
  provider = await startProvider(`${url}/auth/callback`);
  const config = cluster.config({
    oidc: {
      issuerUrl: provider.url,
      clientId: CLIENT.id,
      clientSecretEnv: 'CLIENT_SECRET',
      usernameClaim: 'email',
      usernamePrefix: 'oidc:',
      groupsClaim: 'groups',
      groupsPrefix: 'oidc:',
    },
    anonymousLinks: { previews: true, outsiders: true },
  });
  const args = ['--config', config, '--public-url', url];
  const env = {
    CLIENT_SECRET: CLIENT.secret,
    CROSSCHECK_DATABASE_URL: await postgres.createDatabase(),
  };
  const kubeconfig = cluster.plane.kubeconfig({ context: 'lab' });
  await cluster.plane.api.grant('oidc:ana@example.com', [WIDGETS], HIDDEN.namespace);
  [crosscheck, secondWeb] = await Promise.all([
    startCrosscheck([...args, '--port', String(port), '--kubeconfig', kubeconfig], { env }),
    startCrosscheck([...args, '--role', 'web'], { env }),
  ]);
  await crosscheck.ready();
});

test.afterAll(async () => {
  await Promise.all([crosscheck?.stop(), secondWeb?.stop()]);
  provider?.stop();
  await Promise.all([cluster?.stop(), postgres?.stop()]);
});

const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();
const heading = (page) => page.getByRole('heading', { level: 1 });

async function signIn(page, path, name) {
  await page.goto(url + path);
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await press(page, 'Continue');
}

test('returns to the deep link, on any web process, until signing out', async ({
  page,
  context,
}) => {
  const deepLink = '/resources?kind=Widget&sort=name';
  await signIn(page, deepLink, 'ana');
  await expect(page).toHaveURL(url + deepLink);
  await expect(page.getByRole('link', { name: HIDDEN.name })).toBeVisible();
  await expect(page.getByText(OTHER.name)).toBeHidden();

  const { name, value, ...cookie } = (await context.cookies(url)).find(({ name }) =>
    /session/.test(name),
  );
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: 'Lax', path: '/tools/crosscheck' });
  const elsewhere = () =>
    fetch(`${secondWeb.url}/api/v1/session`, { headers: { cookie: `${name}=${value}` } });
  expect(await (await elsewhere()).json()).toMatchObject({ user: 'oidc:ana@example.com' });

  await press(page, 'Signed in as oidc:ana@example.com');
  await expect(page.getByRole('menuitem', { name: 'Sign out' })).toBeVisible();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(heading(page)).toHaveText('You have signed out');
  await expectAccessible(page);
  expect((await elsewhere()).status).toBe(401);
});

test('an open page whose session ends leads to signing in, and back', async ({ page }) => {
  await signIn(page, '/resources', 'ana');
  const row = page.getByRole('link', { name: HIDDEN.name });
  await expect(row).toBeVisible();
  await page.request.delete(`${secondWeb.url}/api/v1/session`, {
    headers: { 'x-crosscheck': '1' },
  });
  await expect(page.getByText('Your session has ended')).toBeVisible();
  await expect(row).toBeHidden();
  await expectAccessible(page);
  await press(page, 'Sign in again');
  await expect(row).toBeVisible();
  await expect(page).toHaveURL(`${url}/resources`);
});

test('never returns to another site, and follows rights as they change', async ({ page }) => {
  await signIn(page, `/auth/sign-in?next=${provider.url}/elsewhere`, 'bo');
  await expect(page.getByText('Nothing that you may see')).toBeVisible();
  await expect(page).toHaveURL(url);
  await expect(page.getByRole('link', { name: 'No access' })).toBeVisible();
  const [role, binding] = grantManifests('', [WIDGETS], OTHER.namespace);
  await cluster.plane.api.create(role);
  await cluster.plane.api.create({
    ...binding,
    subjects: [{ kind: 'Group', name: 'oidc:on-call' }],
  });
  await expect(page.getByText(OTHER.name).first()).toBeVisible();
  await cluster.plane.api.delete(binding);
  await expect(page.getByText(OTHER.name)).toHaveCount(0);
});

test('says why a sign-in failed, and takes no answer that another browser asked for', async ({
  page,
}) => {
  await signIn(page, '', '');
  await expect(page.getByText('the provider answered access_denied')).toBeVisible();

  await page.getByRole('link', { name: 'Try again' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('ana');
  await page.context().clearCookies({ name: /^crosscheck-attempt/ });
  await press(page, 'Continue');
  await expect(page.getByText('began in another browser')).toBeVisible();
  expect((await page.request.get(`${url}/api/v1/session`)).status()).toBe(401);
});

test('the share dialog makes and revokes links that need no sign-in', async ({ page, browser }) => {
  await signIn(page, `/c/lab/${GROUP}/Widget/${HIDDEN.namespace}/${HIDDEN.name}`, 'ana');
  await press(page, 'Share');
  await press(page, 'Freeze');
  await press(page, 'Link for outsiders');
  const outsiderUrl = await page.getByRole('textbox', { name: 'Outsider link' }).inputValue();
  await press(page, 'Link with a chat preview');
  const previewUrl = await page.getByRole('textbox', { name: 'Chat preview' }).inputValue();
  await expectAccessible(page);

  const stranger = await (await browser.newContext()).newPage();
  const faults = [];
  stranger.on(
    'console',
    (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
  );
  await stranger.goto(previewUrl);
  await stranger.getByRole('link', { name: 'Open the snapshot' }).click();
  await expect(stranger).toHaveTitle('Provider');
  await stranger.goto(outsiderUrl.replace(url, secondWeb.url));
  await expect(heading(stranger)).toContainText(HIDDEN.name);
  expect(faults).toEqual([]);

  const row = page.getByRole('listitem').filter({ hasText: 'Outsider link' });
  await row.getByRole('button', { name: 'Revoke' }).click();
  await expect(row).toBeHidden();
  await stranger.reload();
  await expect(heading(stranger)).toHaveText('This link no longer works');
  await stranger.context().close();
});

test('says so when rights cannot be checked, and never that all is well', async ({ page }) => {
  await signIn(page, '', 'ana');
  await expect(page.getByText(HIDDEN.name).first()).toBeVisible();
  await cluster.plane.killApiServer();
  await expect(page.getByRole('link', { name: 'Incomplete' })).toBeVisible();
  await expect(page.getByText('Nothing is shown of lab.')).toBeVisible();
  await expect(page.getByText('No problems in what can be read')).toBeVisible();
  await expect(page.getByText(HIDDEN.name)).toHaveCount(0);
});
