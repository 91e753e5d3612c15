import https from 'node:https';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { createCertificate } from '@/e2e/lab/control-plane/certificate';
import { freePort, listen, LOOPBACK } from '@/e2e/lab/control-plane/ports';
import { Endpoint } from '@/server/alerts/endpoint';
import { authSchema } from '@/server/config/auth-config';
import { OidcClient } from '@/server/auth/identity/oidc-client';
import { proxiedFetch } from './proxied-fetch';
import { startConnectProxy } from '@/server/sources/cluster/testing/tunnels';
import { temporaryFolder } from '@/server/store/testing/on-both-databases';

/** The certificate's name. With the dot it is not taken for loopback, which is never proxied. */
const ORIGIN = 'https://localhost.';
const { createSecureContext } = tls;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function useProxy(port) {
  for (const name of ['https_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  vi.stubEnv('HTTPS_PROXY', `http://ann:hush@${LOOPBACK}:${port}`);
}

async function serveBehindProxy(status, answer = '', isTrusted = true) {
  const certificate = await createCertificate(temporaryFolder());
  const requests = [];
  const server = https.createServer(certificate, async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '7' });
    response.end(answer);
  });
  onTestFinished(() => void server.close());
  const proxy = await startConnectProxy(await listen(server));
  useProxy(proxy.port);
  const trusting = (options) => createSecureContext({ ...options, ca: certificate.cert });
  if (isTrusted) vi.spyOn(tls, 'createSecureContext').mockImplementation(trusting);
  return { proxy, requests };
}

function postAlert() {
  vi.stubEnv('RECEIVER_URL', `${ORIGIN}/services/hush?a=1`);
  return new Endpoint({ name: 'team', url: { env: 'RECEIVER_URL' } }).post({ text: 'é' });
}

it('sends an alert through HTTPS_PROXY, whose login the receiver never sees', async () => {
  const { proxy, requests } = await serveBehindProxy(204);
  await postAlert();
  expect(proxy.asked).toEqual([`localhost.:443 Basic ${btoa('ann:hush')}`]);
  expect(requests).toMatchObject([
    { method: 'POST', url: '/services/hush?a=1', body: '{"text":"é"}' },
  ]);
  expect(requests[0].headers).toMatchObject({ host: 'localhost.', 'content-length': '13' });
  expect(requests[0].headers).not.toHaveProperty('proxy-authorization');
});

it("passes on a receiver's refusal", async () => {
  await serveBehindProxy(429, 'rate_limited');
  await expect(postAlert()).rejects.toMatchObject({
    message: 'it answered 429 (rate_limited)',
    retryAfter: 7000,
  });
});

it('checks the certificate at the far end', async () => {
  const { requests } = await serveBehindProxy(200, '', false);
  await expect(proxiedFetch(ORIGIN, {})).rejects.toThrow('SELF_SIGNED');
  expect(requests).toEqual([]);
});

it('names a proxy that is down, and no login or path', async () => {
  const port = await freePort();
  useProxy(port);
  await expect(postAlert()).rejects.toMatchObject({
    message: `it cannot be reached through the proxy ${LOOPBACK}:${port} (ECONNREFUSED)`,
  });
});

it('reaches an OpenID provider the same way', async () => {
  const metadata = { issuer: ORIGIN, authorization_endpoint: `${ORIGIN}/authorize` };
  const { requests } = await serveBehindProxy(200, JSON.stringify(metadata));
  const { oidc } = authSchema.parse({ oidc: { issuerUrl: ORIGIN, clientId: 'crosscheck' } });
  const { url } = await new OidcClient(oidc, `http://${LOOPBACK}/auth/callback`).begin();
  expect(url.pathname).toBe('/authorize');
  expect(requests).toMatchObject([{ url: '/.well-known/openid-configuration' }]);
});
