// The kubeconfig's `auth-provider: oidc`, which keeps an ID token and a refresh token in the file.
import { readFileSync, writeFileSync } from 'node:fs';
import { decodeJwt } from 'jose';
import { refreshTokenGrant, ResponseBodyError } from 'openid-client';
import { SECOND } from '@/lib/model/time';
import { discoverProvider } from '@/server/common/openid';
import { messageOf } from '@/server/common/user-error';
import type { Login } from './exec-plugin';
import { readPem } from './kubeconfig';

type Settings = Record<string, string | undefined>;

/** client-go renews this early too, so that a token does not expire on its way. */
const EXPIRY_MARGIN = 10 * SECOND;

function loginOf(token: string): Login {
  return { token, expiresAt: (decodeJwt(token).exp ?? Infinity) * SECOND - EXPIRY_MARGIN };
}

/**
 * Many providers accept a refresh token only once, so kubectl would be locked out unless the new one
 * is saved where it looks. Only the two values are replaced, which keeps comments and layout.
 */
function saveTokens(file: string, before: Settings, after: Settings): void {
  const replace = (entry: string, key: string, name: string, value: string): string =>
    value === before[name] ? key + JSON.stringify(after[name]) : entry;
  const entries = /((id-token|refresh-token)["']?\s*:\s*)["']?([^\s"',}]+)["']?/g;
  try {
    writeFileSync(file, readFileSync(file, 'utf8').replace(entries, replace));
  } catch (error) {
    process.stderr.write(`The renewed login cannot be saved: ${messageOf(error)}\n`);
  }
}

export class OidcProvider {
  /** Stands in for a kubeconfig that cannot be written, for as long as that stays the same. */
  private renewed?: { from?: string; tokens: Settings };

  async login(written: Settings, file: string): Promise<Login> {
    const from = written['refresh-token'];
    const settings = { ...written, ...(this.renewed?.from === from && this.renewed?.tokens) };
    const { 'id-token': idToken, 'refresh-token': refreshToken } = settings;
    if (idToken && loginOf(idToken).expiresAt > Date.now()) return loginOf(idToken);
    if (!refreshToken) throw new Error('the ID token has expired, and there is no refresh token');

    const provider = await discoverProvider({
      issuerUrl: settings['idp-issuer-url'] ?? '',
      clientId: settings['client-id'] ?? '',
      clientSecret: settings['client-secret'],
      ca: readPem(
        settings['idp-certificate-authority'],
        settings['idp-certificate-authority-data'],
      ),
    });
    const answer = await refreshTokenGrant(provider, refreshToken).catch((error: unknown) => {
      if (!(error instanceof ResponseBodyError)) throw error;
      throw new Error(`it answered ${error.error}, so log in again`);
    });
    const tokens = {
      'id-token': answer.id_token ?? idToken,
      'refresh-token': answer.refresh_token ?? refreshToken,
    };
    this.renewed = { from, tokens };
    saveTokens(file, written, tokens);
    if (!answer.id_token) throw new Error('it sent no ID token');
    return loginOf(answer.id_token);
  }
}
