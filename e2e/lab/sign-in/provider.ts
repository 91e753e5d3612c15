import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { listen } from '../control-plane/ports';

export const CLIENT = { id: 'crosscheck', secret: 'a secret: with+odd characters' };

export interface TestProvider {
  url: string;
  stop(): void;
}

const FORM = `<!doctype html><title>Provider</title>
  <form><input name="login" aria-label="Name"><button>Continue</button></form>`;

/** In place of the provider's own form, which loads a font from the internet. */
async function interact(
  provider: Provider,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const accountId = new URL(request.url ?? '', provider.issuer).searchParams.get('login');
  if (accountId === null)
    return void response.writeHead(200, { 'content-type': 'text/html' }).end(FORM);
  if (accountId === '')
    return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
  grant.addOIDCScope('openid email profile');
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

/** A real OpenID provider, where NAME is NAME@example.com in the group `on-call`. No name declines. */
export async function startProvider(redirectUrl: string): Promise<TestProvider> {
  const server = createServer();
  // Another site than 127.0.0.1, so that the browser treats cookies as it would with a real one.
  const url = `http://localhost:${await listen(server)}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(url, {
    clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [redirectUrl] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['test'] },
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({
        sub,
        email: `${sub}@example.com`,
        email_verified: true,
        groups: ['on-call'],
      }),
    }),
  });
  const answer = provider.callback();
  server.on('request', (request, response) => {
    if (request.url?.startsWith('/interaction/')) void interact(provider, request, response);
    else void answer(request, response);
  });
  return { url, stop: () => server.close().closeAllConnections() };
}
