import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Server } from 'node:http';
import { isIPv6 } from 'node:net';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { SECOND } from '@/lib/model/time';
import type { AuthConfig } from '@/server/config/auth-config';
import { HttpProblem } from '@/server/common/http-problem';
import { messageOf, UserError } from '@/server/common/user-error';
import { refuseExposure } from './hosts';
import type { HostPolicy } from './hosts';
import { requestListener } from './router';
import type { PageHandler } from './router';

/** Well inside the 30 s that Kubernetes gives a pod, and the 10 s of Docker. */
const STOP_WITHIN = 8 * SECOND;
/** Longer than a proxy keeps an idle connection, or it would reuse one that we are closing. */
const KEEP_ALIVE_FOR = 75 * SECOND;
/** A sign-in proxy's cookies, tokens and groups can outgrow Node's default of 16 KiB. */
const HEADER_BYTES = 64 * 1024;

interface ServiceFlags extends HostPolicy {
  port: number;
  allowUnauthenticatedAccess?: boolean;
  dev?: boolean;
}

/** A serving process from start to end: it listens, answers the probes, and stops in order. */
export class Service {
  readonly server = createServer({ keepAliveTimeout: KEEP_ALIVE_FOR, maxHeaderSize: HEADER_BYTES });
  readonly basePath: string;
  /** Where people on this machine find it. Known once it listens. */
  url = '';
  isReady = false;
  metrics: (headers: Headers) => Promise<Response> = () =>
    Promise.reject(new HttpProblem(503, 'There are no metrics now.'));
  private isHealthy = true;
  private readonly cleanups: (() => unknown)[] = [];
  private readonly pages = deferred<PageHandler | undefined>();
  private readonly ending = deferred<undefined>();

  constructor(
    readonly flags: ServiceFlags,
    readonly auth: AuthConfig | undefined,
    readonly log: Logger,
  ) {
    this.basePath = flags.publicUrl ? new URL(flags.publicUrl).pathname.replace(/\/$/, '') : '';
  }

  /** Listens, calls `start`, and returns after a signal. Throws what made it fail. */
  async run(start: () => Promise<void>): Promise<void> {
    await this.listen();
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.once(signal, () => this.end());
    }
    start().catch((error: unknown) => this.fail(error));
    try {
      await this.ending.promise;
    } finally {
      await this.stop();
    }
  }

  /** Requests for pages wait for this. */
  servePages(handler: PageHandler): void {
    this.pages.resolve(handler);
  }

  serveOnlyProbes(): void {
    this.pages.resolve(undefined);
  }

  /** Clean-ups run in the reverse of the order in which they were added. */
  onStop(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  end(): void {
    this.ending.resolve(undefined);
  }

  fail(error: unknown): void {
    this.ending.reject(error);
  }

  readonly reportError = (err: unknown): void => this.log.error({ err }, 'a request failed');

  private async listen(): Promise<void> {
    const { flags, basePath } = this;
    refuseExposure(flags, this.auth !== undefined);
    const listener = requestListener({
      hosts: flags,
      basePath,
      development: flags.dev ?? false,
      isHealthy: () => this.isHealthy,
      isReady: () => this.isHealthy && this.isReady,
      metrics: (headers) => this.metrics(headers),
      pages: this.pages.promise,
      reportError: this.reportError,
    });
    this.server.on('request', listener);
    this.url = (await listen(this.server, flags.host, flags.port)) + basePath;
  }

  private async stop(): Promise<void> {
    this.isHealthy = false;
    const stopped = deferred<undefined>();
    const timer = setTimeout(() => {
      this.log.warn('not everything stopped in time');
      stopped.resolve(undefined);
    }, STOP_WITHIN);
    void this.cleanUp().then(() => stopped.resolve(undefined));
    await stopped.promise;
    clearTimeout(timer);
    this.server.close().closeAllConnections();
  }

  private async cleanUp(): Promise<void> {
    for (const cleanup of this.cleanups) {
      try {
        await cleanup();
      } catch (err) {
        this.log.warn({ err }, 'something did not stop cleanly');
      }
    }
  }
}

interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

/** `Promise.withResolvers`, which Node 20 lacks. */
function deferred<T>(): Deferred<T> {
  const parts: Partial<Deferred<T>> = {};
  parts.promise = new Promise<T>((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts as Deferred<T>;
}

const EVERY_ADDRESS = ['0.0.0.0', '::'];

function explain(error: unknown, host: string, port: number): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return `port ${port} is in use on ${host}; choose another with --port`;
  if (code === 'EACCES') return `port ${port} needs more privileges; choose another with --port`;
  if (code === 'EADDRNOTAVAIL') return `--host ${host} is not an address of this machine`;
  return `cannot listen on ${host}, port ${port}: ${messageOf(error)}`;
}

/** Returns the origin that reaches the server from this machine. */
async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(explain(error, host, port));
  }
  const name = EVERY_ADDRESS.includes(host) ? 'localhost' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
