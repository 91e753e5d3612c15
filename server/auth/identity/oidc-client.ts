import { readFileSync } from 'node:fs';
import * as openid from 'openid-client';
import { readSecret } from '@/server/config/secret-source';
import { discoverProvider } from '@/server/common/openid';
import { messageOf, UserError } from '@/server/common/user-error';
import type { OidcConfig } from '@/server/config/auth-config';

/** What the browser keeps while it is at the provider, to prove that it is the one that left. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

/** Not `readSecret`, because here an empty file is no fault: it makes a public client. */
function clientSecretOf({ clientSecretFile, clientSecretEnv }: OidcConfig): string | undefined {
  if (clientSecretEnv)
    return readSecret({ env: clientSecretEnv }, 'the client secret of auth.oidc');
  try {
    return clientSecretFile && readFileSync(clientSecretFile, 'utf8').trim();
  } catch (error) {
    throw new UserError(`auth.oidc.clientSecretFile: ${messageOf(error)}`);
  }
}

/** The authorization code flow, with PKCE. */
export class OidcClient {
  private readonly secret: string | undefined;
  private discovered?: openid.Configuration;

  constructor(
    private readonly config: OidcConfig,
    private readonly redirectUrl: string,
  ) {
    this.secret = clientSecretOf(config);
  }

  async begin(): Promise<{ url: URL; attempt: Attempt }> {
    const [state, nonce] = [openid.randomState(), openid.randomNonce()];
    const verifier = openid.randomPKCECodeVerifier();
    const url = openid.buildAuthorizationUrl(await this.provider(), {
      redirect_uri: this.redirectUrl,
      scope: [...new Set(['openid', ...this.config.scopes])].join(' '),
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url, attempt: { state, nonce, verifier } };
  }

  /** Returns the ID token's claims. `search` is the query that the browser came back with. */
  async finish(search: string, attempt: Attempt): Promise<Record<string, unknown>> {
    const url = new URL(this.redirectUrl + search);
    const tokens = await openid.authorizationCodeGrant(await this.provider(), url, {
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
      pkceCodeVerifier: attempt.verifier,
    });
    return tokens.claims() ?? {};
  }

  /** Discovery waits for the first sign-in, so that Crosscheck starts while the provider is down. */
  private async provider(): Promise<openid.Configuration> {
    this.discovered ??= await discoverProvider({ ...this.config, clientSecret: this.secret });
    return this.discovered;
  }
}
