import { createServer } from 'node:http';
import type { Logger } from 'pino';
import { SECOND } from '@/lib/model/time';
import type { AuthConfig } from '@/server/auth/auth-config';
import type { ListenFlags } from '@/server/cli/serve-options';
import { frontDoor } from './front-door';
import type { PageHandler } from './front-door';
import { refuseExposure } from './hosts';
import { listen } from './listen';
import { HttpProblem } from './problem';

/** Well inside the 30 s that Kubernetes gives a pod, and the 10 s of Docker. */
const STOP_WITHIN = 8 * SECOND;
/** Longer than a proxy keeps an idle connection, or it would reuse one that we are closing. */
const KEEP_ALIVE_FOR = 75 * SECOND;

/** The life of a serving process: its port, its probes, and an orderly end. */
export class Service {
  readonly server = createServer({ keepAliveTimeout: KEEP_ALIVE_FOR });
  readonly basePath: string;
  /** Where people on this machine find it. Known once it listens. */
  url = '';
  isReady = false;
  metrics: PageHandler = () => Promise.reject(new HttpProblem(503, 'There are no metrics now.'));
  private isHealthy = true;
  private readonly cleanups: (() => unknown)[] = [];
  private readonly pages = deferred<PageHandler>();
  private readonly ending = deferred<undefined>();

  constructor(
    readonly flags: ListenFlags,
    readonly auth: AuthConfig | undefined,
    readonly log: Logger,
  ) {
    this.basePath = flags.publicUrl ? new URL(flags.publicUrl).pathname.replace(/\/$/, '') : '';
  }

  /** Listens, calls `start`, and returns after a signal. Throws what made it fail. */
  async run(start: () => Promise<void>): Promise<void> {
    await this.listen();
    for (const signal of ['SIGTERM', 'SIGINT']) {
      process.once(signal, () => this.ending.resolve(undefined));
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
    this.servePages(() => Promise.reject(new HttpProblem(404, 'This process only collects.')));
  }

  /** The latest is called first. */
  onStop(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  fail(error: unknown): void {
    this.ending.reject(error);
  }

  readonly reportError = (err: unknown): void => this.log.error({ err }, 'a request failed');

  private async listen(): Promise<void> {
    const { flags, basePath } = this;
    refuseExposure(flags, this.auth !== undefined);
    const door = frontDoor({
      hosts: flags,
      basePath,
      development: flags.dev ?? false,
      isHealthy: () => this.isHealthy,
      isReady: () => this.isHealthy && this.isReady,
      metrics: (request, response) => this.metrics(request, response),
      pages: async (request, response) => (await this.pages.promise)(request, response),
      reportError: this.reportError,
    });
    this.server.on('request', door);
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
