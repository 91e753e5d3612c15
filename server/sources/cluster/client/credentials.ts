import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { ConnectionOptions } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { asObject, asText } from '@/lib/model/json';
import { formatDuration } from '@/lib/model/time';
import { messageOf } from '@/server/common/user-error';
import type { Tuning } from '../tuning';
import type { KubeContext } from './kube-context';

export interface Credential {
  headers: OutgoingHttpHeaders;
  tls: ConnectionOptions;
}

function configFor({ cluster, user }: KubeContext): KubeConfig {
  const config = new KubeConfig();
  // We make the connections. Told of a proxy or of plain HTTP, client-node would build or refuse them.
  const direct = { ...cluster, server: 'https://unused.invalid', proxyUrl: undefined };
  config.loadFromClusterAndUser(direct, user);
  return config;
}

async function obtain(config: KubeConfig, { user }: KubeContext): Promise<Credential> {
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const { ca, cert, key, servername, rejectUnauthorized, auth } = options;
  const headers = { ...options.headers } as OutgoingHttpHeaders;
  if (auth) headers.Authorization = `Basic ${Buffer.from(auth).toString('base64')}`;
  if (user.tokenFile) {
    headers.Authorization = `Bearer ${(await readFile(user.tokenFile, 'utf8')).trim()}`;
  }
  if (user.impersonateGroups?.length) headers['Impersonate-Group'] = user.impersonateGroups;
  return { headers, tls: { ca, cert, key, servername, rejectUnauthorized } };
}

function explain(error: unknown, { user }: KubeContext): Error {
  const plugin = asText(asObject(user.exec)?.command);
  // The message of a SyntaxError quotes the plugin's output, which may hold a token.
  const cause = error instanceof SyntaxError ? 'its output is not JSON' : messageOf(error).trim();
  const what = plugin ? `the credential plugin ${plugin} failed` : 'cannot read the credentials';
  return new Error(`${what}: ${cause.slice(0, 500)}`);
}

/** One context's credentials. However many requests wait, a plugin runs once at a time. */
export class Credentials {
  private config: KubeConfig;
  private latest?: Promise<Credential>;
  private settled?: { credential: Credential; at: number };
  private pluginTimeout: number;

  constructor(
    private context: KubeContext,
    private readonly reload: () => KubeContext,
    private readonly tuning: Tuning,
  ) {
    this.config = configFor(context);
    this.pluginTimeout = tuning.pluginTimeout;
  }

  /** Asking again is cheap: client-node keeps a plugin's token until it expires. */
  current(): Promise<Credential> {
    if (this.settled && this.age() > this.tuning.credentialsLifetime) this.forget();
    this.latest ??= this.obtainInTime().then(
      (credential) => {
        this.settled = { credential, at: this.tuning.wallClock() };
        return credential;
      },
      (error: unknown) => {
        this.forget();
        throw explain(error, this.context);
      },
    );
    return this.latest;
  }

  /** After a 401. Reads the kubeconfig again too, as a new login may have changed it. */
  reject(credential: Credential): void {
    if (this.settled?.credential !== credential) return;
    try {
      const reloaded = this.reload();
      if (reloaded.cluster.server === this.context.cluster.server) this.context = reloaded;
    } catch {
      // The file may be half written. What was read before still serves.
    }
    this.config = configFor(this.context);
    this.forget();
  }

  private obtainInTime(): Promise<Credential> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        reject(new Error(`it has not finished in ${formatDuration(this.pluginTimeout)}`));
        // client-node gives no way to end the plugin, so one that always hangs is run ever less often.
        this.pluginTimeout *= 2;
      };
      const timer = setTimeout(giveUp, this.pluginTimeout).unref();
      void obtain(this.config, this.context)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  private age(): number {
    return this.tuning.wallClock() - (this.settled?.at ?? 0);
  }

  private forget(): void {
    this.latest = undefined;
    this.settled = undefined;
  }
}
