import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCrosscheck } from '../../lab/crosscheck-process';
import { Caller } from '../../lab/sign-in/caller';
import { CLIENT, startProvider } from '../../lab/sign-in/provider';

/** Never called: the test stands for the proxy that would end TLS there. */
const PUBLIC_URL = 'https://ops.example';

let folder, provider, crosscheck;

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), 'crosscheck-sign-in-'));
  provider = await startProvider(`${PUBLIC_URL}/auth/callback`);
  const config = path.join(folder, 'config.yaml');
  const oidc = { issuerUrl: provider.url, clientId: CLIENT.id, clientSecretFile: 'secret' };
  writeFileSync(config, JSON.stringify({ version: 1, auth: { oidc } }));
  writeFileSync(path.join(folder, 'secret'), `${CLIENT.secret}\n`);
  crosscheck = await startCrosscheck(['--demo', '--config', config, '--public-url', PUBLIC_URL]);
});

afterAll(async () => {
  await crosscheck?.stop();
  provider?.stop();
  rmSync(folder, { recursive: true });
});

const pairOf = (setCookie) => setCookie.split(';')[0];

/** Follows the provider's redirects as a browser would, and returns the one that leaves it. */
async function visitProvider(start, login) {
  const cookies = new Map();
  let url = new URL(start);
  while (url.origin === provider.url) {
    if (url.pathname.startsWith('/interaction/')) url.searchParams.set('login', login);
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { headers, redirect: 'manual' });
    expect(response.status, url.href).toBe(303);
    for (const pair of response.headers.getSetCookie().map(pairOf)) {
      cookies.set(pair.split('=')[0], pair);
    }
    url = new URL(response.headers.get('location'), url);
  }
  return url;
}

it('signs in with a secret from a file, and sets cookies only for https', async () => {
  const leaving = await new Caller(crosscheck.url).fetch('/auth/sign-in?next=/mutes');
  const [attempt] = leaving.headers.getSetCookie();
  expect(attempt).toMatch(/; Path=\/auth\/callback; HttpOnly; Secure; SameSite=Lax$/);

  const callback = await visitProvider(leaving.headers.get('location'), 'ana');
  expect(callback.origin).toBe(PUBLIC_URL);
  const browser = new Caller(crosscheck.url, { cookie: pairOf(attempt) });
  const back = await browser.fetch(callback.pathname + callback.search);
  expect(back.headers.get('location')).toBe(`${PUBLIC_URL}/mutes`);
  const [session] = back.headers.getSetCookie();
  expect(session).toMatch(
    /^__Host-crosscheck-session=.*; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
  );

  const cookie = pairOf(session);
  const ana = new Caller(crosscheck.url, { cookie });
  expect(await ana.api('session')).toMatchObject({ user: `${provider.url}#ana` });
  const unprefixed = new Caller(crosscheck.url, { cookie: cookie.replace('__Host-', '') });
  expect(await unprefixed.status('session')).toBe(401);
  for (const secret of [CLIENT.secret, cookie.split('=')[1], callback.searchParams.get('code')]) {
    expect(crosscheck.stdout + crosscheck.stderr).not.toContain(secret);
  }
});

it('takes the large headers that a sign-in proxy adds', async () => {
  const proxied = new Caller(crosscheck.url, { 'x-forwarded-groups': 'team,'.repeat(8000) });
  expect(await proxied.status('session')).toBe(401);
});
