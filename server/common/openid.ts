import * as openid from 'openid-client';
import { proxiedFetch } from './proxied-fetch';

interface Client {
  issuerUrl: string;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
  /** The authority of the provider's certificate, in place of the system's. */
  ca?: string;
}

const TIMEOUT_SECONDS = 10;

/**
 * Basic is the standard's default, but it percent-encodes the id and the secret, and some providers
 * do not decode them. So the secret goes in the body wherever the provider says that it may.
 */
function clientAuthentication(secret: string | undefined): openid.ClientAuth {
  if (!secret) return openid.None();
  return (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const method = takesPost ? openid.ClientSecretPost : openid.ClientSecretBasic;
    return method(secret)(server, ...request);
  };
}

/** A client may be registered for Basic alone at a provider that offers both. Go tries both too. */
async function send(
  url: string,
  options: openid.CustomFetchOptions,
  ca?: string,
): Promise<Response> {
  const init = options as RequestInit;
  const response = await proxiedFetch(url, init, ca);
  const body = options.body instanceof URLSearchParams ? options.body : undefined;
  const secret = body?.get('client_secret');
  if (response.ok || !body || !secret) return response;
  if (!(await response.clone().text()).includes('invalid_client')) return response;

  const headers = new Headers(options.headers);
  const client = { client_id: body.get('client_id') ?? '' };
  openid.ClientSecretBasic(secret)({ issuer: url }, client, body, headers);
  body.delete('client_secret');
  return proxiedFetch(url, { ...init, headers: Object.fromEntries(headers), body }, ca);
}

/** Reads an OpenID provider's metadata, for signing people in or for renewing a kubeconfig's login. */
export function discoverProvider(client: Client): Promise<openid.Configuration> {
  const { clientId, clientSecret, ca } = client;
  const issuer = new URL(client.issuerUrl);
  const execute = [openid.enableNonRepudiationChecks];
  if (issuer.protocol === 'http:') execute.push(openid.allowInsecureRequests);
  return openid.discovery(issuer, clientId, undefined, clientAuthentication(clientSecret), {
    execute,
    timeout: TIMEOUT_SECONDS,
    [openid.customFetch]: (url, options) => send(url, options, ca),
  });
}
