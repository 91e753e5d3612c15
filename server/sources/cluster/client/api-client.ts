import type { JsonObject } from '@/lib/model/json';
import manifest from '@/package.json';
import { hostOf, isLoopback } from '@/server/common/network';
import type { Tuning } from '../tuning';
import { ApiError, isCacheFilling, SilenceError } from './api-error';
import { readObject } from './bodies';
import type { WireRequest, WireResponse } from './connection';
import { ConnectionPool } from './connection-pool';
import { Credentials } from './credentials';
import type { KubeContext } from './kubeconfig';
import { RateLimits } from './rate-limits';

/** Ends one request when its caller gives up, or when nothing has come for too long. */
class Deadline {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private timer?: NodeJS.Timeout;
  private wasRead = false;
  private readonly giveUp = (): void => this.controller.abort(this.caller.reason);

  constructor(private readonly caller: AbortSignal) {
    caller.throwIfAborted();
    caller.addEventListener('abort', this.giveUp);
  }

  allowSilence(length: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.controller.abort(new SilenceError(length)), length);
  }

  /** For a step that cannot itself be stopped, such as a credential plugin. */
  race<T>(step: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.addEventListener('abort', () => reject(this.signal.reason as Error));
      step.then(resolve, reject);
    });
  }

  async *guard(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of body) {
      this.timer?.refresh();
      yield chunk;
    }
    this.signal.throwIfAborted();
    this.wasRead = true;
  }

  /** Also ends an answer that was not read to its end. */
  release(): void {
    if (!this.wasRead) this.controller.abort();
    clearTimeout(this.timer);
    this.caller.removeEventListener('abort', this.giveUp);
  }
}

export interface ApiRequest extends Pick<WireRequest, 'review'> {
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  signal: AbortSignal;
  /** How long the answer may take to begin. */
  timeout?: number;
  /** How long its body may then be silent. */
  idleTimeout?: number;
  /** Skips the queue of the rate cap. */
  urgent?: boolean;
}

type Reader<T> = (response: WireResponse) => Promise<T>;

function queryText(query: ApiRequest['query'] = {}): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) parameters.set(name, String(value));
  }
  return parameters.size > 0 ? `?${parameters.toString()}` : '';
}

/** Sends GETs and access reviews to one API server. */
export class ApiClient {
  readonly throttle: RateLimits;
  readonly pool: ConnectionPool;
  readonly server: URL;
  private readonly credentials: Credentials;

  constructor(
    context: KubeContext,
    reload: () => KubeContext,
    private readonly tuning: Tuning,
  ) {
    this.server = new URL(context.cluster.server);
    this.throttle = new RateLimits(tuning);
    this.pool = new ConnectionPool(context.cluster, tuning);
    this.credentials = new Credentials(context, reload, tuning);
  }

  /** Throws `TooLargeError` as soon as the answer has passed `largest` bytes. */
  get(request: ApiRequest, largest?: number): Promise<JsonObject> {
    const read: Reader<JsonObject> = (response) => readObject(response, largest);
    // On loopback, compressing costs more time than it saves.
    return this.exchange(request, read, isLoopback(hostOf(this.server)) ? 'identity' : 'gzip');
  }

  /** The request lasts as long as `read`, which is called only for a success. */
  stream<T>(request: ApiRequest, read: Reader<T>): Promise<T> {
    return this.exchange(request, read, 'identity');
  }

  /** Runs any credential plugin now, so that no request's time limit has to allow for a person. */
  async logIn(): Promise<void> {
    await this.credentials.current();
  }

  close(): void {
    this.credentials.close();
    this.pool.discard();
  }

  private async exchange<T>(request: ApiRequest, read: Reader<T>, encoding: string): Promise<T> {
    if (!request.urgent) await this.throttle.requests.take(request.signal);
    const { timeout = this.tuning.requestTimeout, idleTimeout = timeout } = request;
    const deadline = new Deadline(request.signal);
    try {
      deadline.allowSilence(timeout);
      const response = await this.begin(this.toWire(request, encoding, deadline.signal), deadline);
      deadline.allowSilence(idleTimeout);
      return await read({ ...response, body: deadline.guard(response.body) });
    } catch (error) {
      throw deadline.signal.aborted ? deadline.signal.reason : error;
    } finally {
      deadline.release();
    }
  }

  private toWire(request: ApiRequest, encoding: string, signal: AbortSignal): WireRequest {
    // Gateways such as Rancher's serve a cluster under a path.
    const prefix = this.server.pathname.replace(/\/$/, '');
    const { review } = request;
    const headers = {
      ...(review && { 'content-type': 'application/json' }),
      accept: request.accept ?? 'application/json',
      'accept-encoding': encoding,
      'user-agent': `crosscheck/${manifest.version}`,
    };
    return { path: prefix + request.path + queryText(request.query), headers, review, signal };
  }

  private async begin(
    request: WireRequest,
    deadline: Deadline,
    isRetry = false,
  ): Promise<WireResponse> {
    const credential = await deadline.race(this.credentials.current());
    const headers = { ...request.headers, ...credential.headers };
    const sentAt = performance.now();
    const response = await deadline.race(this.pool.send({ ...request, headers }, credential.tls));
    if (response.status < 300) {
      this.throttle.recordLatency(performance.now() - sentAt);
      return response;
    }

    const body = await readObject(response).catch(() => undefined);
    const error = new ApiError(response.status, body, response.headers['retry-after']);
    if (error.status === 429 && !isCacheFilling(error)) this.throttle.recordRejection();
    if (error.status !== 401 || isRetry) throw error;
    this.credentials.reject(credential);
    return this.begin(request, deadline, true);
  }
}
