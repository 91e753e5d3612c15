import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '@/lib/model/json';
import type { ControlPlane } from './control-plane';
import { FlakyLink } from './flaky-link';
import { listen, LOOPBACK } from './ports';

export interface ProxiedRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  isWatch: boolean;
  at: number;
  isOpen: boolean;
  /** Whether the headers of its answer were sent. */
  readonly isAnswered: boolean;
  /** Ends the answer cleanly, as a server does when a watch times out. */
  end(): void;
}

export interface Fault {
  when(request: ProxiedRequest): boolean;
  /** How many requests it strikes: all, unless given. */
  times?: number;
  /** Milliseconds to hold the request for. */
  delay?: number;
  /** Holds the request until this resolves. */
  until?: Promise<unknown>;
  /** Replaces the request's Accept header, so that the server answers as an older one would. */
  accept?: string;
  /** Answers with this in place of the API server. */
  status?: number;
  headers?: Record<string, string>;
  /** A `Status` that fits `status`, unless given. */
  body?: JsonObject;
  /** Sends the headers of a success, and then nothing. */
  hang?: boolean;
  /** Writes the whole answer, in place of the API server. */
  answer?(request: ProxiedRequest, response: ServerResponse): void;
}

export interface ProxyOptions {
  /** False to speak only HTTP/1.1. */
  http2?: boolean;
}

function withoutConnectionHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const ofConnection = /^(:|(host|connection|keep-alive|transfer-encoding)$)/;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !ofConnection.test(name)));
}

/** Stands before an API server, records what is asked, and injects faults. */
export class FaultProxy {
  url = '';
  readonly requests: ProxiedRequest[] = [];
  /** Milliseconds added to the `Date` header. */
  clockOffset = 0;
  link!: FlakyLink;
  private readonly faults = new Map<Fault, number>();
  private readonly agent: https.Agent;
  private server?: https.Server | http2.Http2SecureServer;

  constructor(private readonly controlPlane: ControlPlane) {
    this.agent = new https.Agent({ ca: controlPlane.certificate.cert, keepAlive: true });
  }

  async start(options: ProxyOptions): Promise<void> {
    const { cert, key } = this.controlPlane.certificate;
    const settings = { maxConcurrentStreams: 100 };
    this.server =
      options.http2 === false
        ? https.createServer({ cert, key })
        : http2.createSecureServer({ cert, key, settings, allowHTTP1: true });
    this.server.on('request', (request: IncomingMessage, response: ServerResponse) => {
      void this.handle(request, response);
    });
    this.link = new FlakyLink(await listen(this.server));
    this.url = `https://${LOOPBACK}:${await this.link.listen()}`;
  }

  /** Returns a function that takes the fault away. */
  inject(fault: Fault): () => void {
    this.faults.set(fault, fault.times ?? Infinity);
    return () => this.faults.delete(fault);
  }

  endWatches(): void {
    for (const request of this.requests) {
      if (request.isWatch && request.isOpen && request.isAnswered) request.end();
    }
  }

  stop(): void {
    this.link.close();
    this.server?.close();
    this.agent.destroy();
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const record = this.record(request, response);
    const fault = this.takeFault(record);
    // Node calls us from inside its HTTP/2 parser, where ending a stream can corrupt the heap.
    await nextTurn();
    if (fault?.delay) await sleep(fault.delay);
    await fault?.until;
    if (!record.isOpen) return;
    if (fault?.accept) request.headers.accept = fault.accept;

    response.setHeader('date', this.date());
    if (fault?.hang) {
      response.flushHeaders();
    } else if (fault?.answer) {
      fault.answer(record, response);
    } else if (fault?.status) {
      const status = { kind: 'Status', code: fault.status, message: 'injected fault' };
      response.writeHead(fault.status, { 'content-type': 'application/json', ...fault.headers });
      response.end(`${JSON.stringify(fault.body ?? status)}\n`);
    } else {
      this.forward(request, response);
    }
  }

  private record(request: IncomingMessage, response: ServerResponse): ProxiedRequest {
    const { pathname, searchParams } = new URL(request.url ?? '', this.url);
    const record: ProxiedRequest = {
      method: request.method ?? '',
      path: pathname,
      query: searchParams,
      headers: request.headers,
      isWatch: searchParams.has('watch'),
      at: Date.now(),
      isOpen: true,
      get isAnswered() {
        return response.headersSent;
      },
      end: () => response.end(),
    };
    response.on('error', () => response.destroy()).once('close', () => (record.isOpen = false));
    this.requests.push(record);
    return record;
  }

  private takeFault(request: ProxiedRequest): Fault | undefined {
    for (const [fault, left] of this.faults) {
      if (left === 0 || !fault.when(request)) continue;
      this.faults.set(fault, left - 1);
      return fault;
    }
    return undefined;
  }

  private forward(request: IncomingMessage, response: ServerResponse): void {
    const headers = withoutConnectionHeaders(request.headers);
    const options = { method: request.method, headers, agent: this.agent };
    const fail = (error: Error): unknown => response.destroy(error);
    const upstream = https.request(this.controlPlane.url + request.url, options, (answer) => {
      const answerHeaders = { ...withoutConnectionHeaders(answer.headers), date: this.date() };
      response.writeHead(answer.statusCode ?? 502, answerHeaders).flushHeaders();
      answer.on('error', fail).pipe(response);
    });
    request.pipe(upstream.on('error', fail));
    response.once('close', () => upstream.destroy());
  }

  private date(): string {
    return new Date(Date.now() + this.clockOffset).toUTCString();
  }
}

export async function startFaultProxy(
  controlPlane: ControlPlane,
  options: ProxyOptions = {},
): Promise<FaultProxy> {
  const proxy = new FaultProxy(controlPlane);
  await proxy.start(options);
  return proxy;
}
