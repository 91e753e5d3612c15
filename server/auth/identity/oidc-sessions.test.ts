import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { expect, it, onTestFinished, vi } from 'vitest';
import { listen, LOOPBACK } from '@/e2e/lab/control-plane/ports';
import { authSchema } from '@/server/config/auth-config';
import { OidcSessions, returnUrl } from './oidc-sessions';

const PUBLIC_URL = 'https://ops.example';
const [POST, BASIC] = ['client_secret_post', 'client_secret_basic'];
const { publicKey, privateKey } = await generateKeyPair('RS256');

/** Signs in at a provider that offers some methods, accepts one, and sends these claims. */
async function signIn({ offers = [BASIC, POST], accepts = POST, claims = {} }) {
  const tried = [];
  const answer = async (request) => {
    if (request.url === '/keys') return { keys: [await exportJWK(publicKey)] };
    if (request.url !== '/token') {
      const endpoints = { authorization_endpoint: issuer, token_endpoint: `${issuer}/token` };
      const methods = { token_endpoint_auth_methods_supported: offers };
      return { issuer, jwks_uri: `${issuer}/keys`, ...endpoints, ...methods };
    }
    const inBody = new URLSearchParams(await text(request)).get('client_secret') === 'hush';
    const inHeader = request.headers.authorization === `Basic ${btoa('us:hush')}`;
    tried.push([inBody && POST, inHeader && BASIC].filter(Boolean).join());
    if (tried.at(-1) !== accepts) return { error: 'invalid_client' };
    const token = new SignJWT({ iss: issuer, sub: 'ann', aud: 'us', nonce, ...claims });
    token.setProtectedHeader({ alg: 'RS256' }).setIssuedAt().setExpirationTime('1h');
    return { access_token: 'unused', token_type: 'Bearer', id_token: await token.sign(privateKey) };
  };
  const server = createServer(async (request, response) => {
    const body = await answer(request);
    response.writeHead(body.error ? 401 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(body));
  });
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://${LOOPBACK}:${await listen(server)}`;

  vi.stubEnv('CLIENT_SECRET', 'hush');
  const client = { clientId: 'us', clientSecretEnv: 'CLIENT_SECRET' };
  const { oidc } = authSchema.parse({
    oidc: { issuerUrl: issuer, groupsClaim: 'groups', ...client },
  });
  const store = { begin: async () => 'session' };
  const sessions = new OidcSessions(oidc, PUBLIC_URL, store, { info() {}, warn() {} });
  const visit = (path, query, headers) =>
    sessions.answer(path, new URL(`${PUBLIC_URL}${path}?${query}`), new Headers(headers));

  const leaving = await visit('/auth/sign-in', 'next=/mutes');
  const sent = new URL(leaving.headers.get('location')).searchParams;
  const nonce = sent.get('nonce');
  const cookie = leaving.headers.get('set-cookie').split(';')[0];
  const response = await visit('/auth/callback', `code=c&state=${sent.get('state')}`, { cookie });
  expect(response.headers.get('set-cookie')).toContain('crosscheck-session=session');
  return { tried, response };
}

it.each([
  [[BASIC, POST], POST, [POST]],
  [[BASIC], BASIC, [BASIC]],
  [[BASIC, POST], BASIC, [POST, BASIC]],
])('signs in where %j is offered and %s accepted', async (offers, accepts, expected) => {
  const { tried, response } = await signIn({ offers, accepts });
  expect(tried).toEqual(expected);
  expect(response.headers.get('location')).toBe(`${PUBLIC_URL}/mutes`);
});

it('says that the groups are missing when the token only points to them', async () => {
  const { response } = await signIn({ claims: { _claim_names: { groups: 'src1' } } });
  const page = await response.text();
  expect(page).toContain('Your groups are missing');
  expect(page).toContain(`href="${PUBLIC_URL}/mutes"`);
});

const HOME = 'https://ops.example/crosscheck';

it('keeps a deep link with its query', () => {
  expect(returnUrl('/crosscheck/r/1?from=2', HOME)).toBe(`${HOME}/r/1?from=2`);
  expect(returnUrl('/crosscheck?kind=A', HOME)).toBe(`${HOME}?kind=A`);
  expect(returnUrl('/r/1', 'https://ops.example')).toBe('https://ops.example/r/1');
});

it.each([
  '//other.example/crosscheck',
  '/\\other.example/crosscheck',
  '/crosscheck-other',
  '/crosscheck/../other',
  '/crosscheck/auth/callback',
  'javascript:alert(1)',
  `/crosscheck/${'a'.repeat(3000)}`,
])('goes home in place of %.40s', (next) => {
  expect(returnUrl(next, HOME)).toBe(HOME);
});

it('never leaves the origin', () => {
  const home = 'https://ops.example';
  const piece = fc.constantFrom(home, '/', '\\', '@', '.', ':', '8', '\t', '%2f', '?', 'b.example');
  const next = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const staysHome = (text) => new URL(returnUrl(text, home)).origin === home;
  fc.assert(fc.property(next, staysHome), { seed: 1, numRuns: 2000 });
});
