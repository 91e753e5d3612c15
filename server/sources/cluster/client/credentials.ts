import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import { formatDuration } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { messageOf } from '@/server/common/user-error';
import type { Tuning } from '../tuning';
import { runExecPlugin } from './exec-plugin';
import type { Login } from './exec-plugin';
import { authorityOf, readPem } from './kubeconfig';
import type { ExecConfig, KubeContext, KubeUser } from './kubeconfig';
import type { OidcProvider } from './oidc-provider';

export interface Credential {
  headers: OutgoingHttpHeaders;
  tls: ConnectionOptions;
}

function authorizationOf(user: KubeUser, login?: Login): string | undefined {
  const written = user.tokenFile ? readFileSync(user.tokenFile, 'utf8').trim() : user.token;
  const token = written || login?.token;
  if (token) return `Bearer ${token}`;
  const basic = Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64');
  return user.username && `Basic ${basic}`;
}

function credentialOf({ cluster, user }: KubeContext, login?: Login): Credential {
  const headers: OutgoingHttpHeaders = {
    authorization: authorizationOf(user, login),
    'impersonate-user': user.as,
    'impersonate-uid': user['as-uid'],
    'impersonate-group': user['as-groups'],
  };
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`impersonate-extra-${encodeURIComponent(key)}`] = values;
  }
  return {
    headers: Object.fromEntries(Object.entries(headers).filter(([, value]) => String(value ?? ''))),
    tls: {
      ca: authorityOf(cluster),
      // Go trusts whichever certificate it is given. OpenSSL by default wants a self-signed root.
      allowPartialTrustChain: true,
      cert: login?.cert ?? readPem(user['client-certificate'], user['client-certificate-data']),
      key: login?.key ?? readPem(user['client-key'], user['client-key-data']),
      servername: cluster['tls-server-name'] || undefined,
      rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    },
  };
}

function blame(what: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`${what} failed: ${messageOf(error)}`);
  };
}

/**
 * One context's credentials. Files are read again every minute, because tokens and certificates are
 * rotated on disk. A plugin's login is kept until it expires or is refused. However many requests
 * wait, a plugin runs once at a time.
 */
export class Credentials {
  private obtaining?: Promise<Credential>;
  private cached?: { credential: Credential; until: Time };
  private login?: Login;
  private oidc?: OidcProvider;
  private readonly closing = new AbortController();

  constructor(
    private context: KubeContext,
    private readonly reload: () => KubeContext,
    private readonly tuning: Tuning,
  ) {}

  async current(): Promise<Credential> {
    if (this.cached && this.tuning.wallClock() < this.cached.until) return this.cached.credential;
    this.obtaining ??= this.obtain().finally(() => (this.obtaining = undefined));
    return this.obtaining;
  }

  /** After a 401. Reads the kubeconfig again too, as a new login may have changed it. */
  reject(credential: Credential): void {
    if (this.cached?.credential !== credential) return;
    this.cached = undefined;
    this.login = undefined;
    this.readKubeconfigAgain();
  }

  /** Ends a plugin that is still running. */
  close(): void {
    this.closing.abort();
  }

  private async obtain(): Promise<Credential> {
    const { wallClock, credentialsLifetime } = this.tuning;
    this.closing.signal.throwIfAborted();
    if (!this.login || this.login.expiresAt <= wallClock()) this.login = await this.logIn();
    const credential = credentialOf(this.context, this.login);
    // A login that comes already expired would otherwise run the plugin for every request.
    const left = (this.login?.expiresAt ?? Infinity) - wallClock();
    const lifetime = left > 0 ? Math.min(left, credentialsLifetime) : credentialsLifetime;
    this.cached = { credential, until: wallClock() + lifetime };
    return credential;
  }

  private async logIn(): Promise<Login | undefined> {
    const { exec, token, tokenFile, 'auth-provider': provider } = this.context.user;
    if (token || tokenFile) return undefined;
    if (exec) return this.runPlugin(exec).catch(blame(`the credential plugin ${exec.command}`));
    if (!provider) return undefined;
    if (provider.name === 'oidc') return this.askOidc().catch(blame('renewing the OIDC login'));
    throw new Error(`kubectl has dropped the auth-provider ${provider.name}; use its exec plugin`);
  }

  private async runPlugin(exec: ExecConfig): Promise<Login> {
    const { pluginTimeout } = this.tuning;
    const timeout = AbortSignal.timeout(pluginTimeout);
    const signal = AbortSignal.any([timeout, this.closing.signal]);
    try {
      return await runExecPlugin(exec, this.context.cluster, signal);
    } catch (error) {
      if (!timeout.aborted) throw error;
      throw new Error(`it has not finished in ${formatDuration(pluginTimeout)}`);
    }
  }

  private async askOidc(): Promise<Login> {
    // kubectl may have renewed the login meanwhile, and spent the refresh token that we know.
    this.readKubeconfigAgain();
    const { user, userFile = '' } = this.context;
    this.oidc ??= new (await import('./oidc-provider')).OidcProvider();
    return this.oidc.login({ ...user['auth-provider']?.config }, userFile);
  }

  private readKubeconfigAgain(): void {
    try {
      const reloaded = this.reload();
      if (reloaded.cluster.server === this.context.cluster.server) this.context = reloaded;
    } catch {
      // The file may be half written. What was read before still serves.
    }
  }
}
