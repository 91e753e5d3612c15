import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import type { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { ConnectionOptions } from 'node:tls';
import { proxyFor } from '@/server/common/network';
import type { Tuning } from '../tuning';
import { methodOf } from './connection';
import type { Connection, WireRequest, WireResponse } from './connection';
import { dial } from './dial';
import type { Route } from './dial';
import { Http2Connection } from './http2-connection';
import type { KubeCluster } from './kubeconfig';

type OnSocket = (error: Error | null, socket?: Duplex) => void;

/** For a server or proxy with no HTTP/2: a socket for each request under way. */
class Http1Connection implements Connection {
  isOpen = true;
  readonly hasRoom = true;
  private readonly agent = new http.Agent({ keepAlive: true, maxFreeSockets: 16 });

  constructor(private readonly route: Route) {
    const createConnection = (_: unknown, done: OnSocket): void => {
      dial(route, ['http/1.1']).then((socket) => done(null, socket), done);
    };
    Object.assign(this.agent, { createConnection });
  }

  async send(request: WireRequest): Promise<WireResponse> {
    const { path, signal } = request;
    const headers = { ...request.headers, host: this.route.server.host };
    const options = { agent: this.agent, method: methodOf(request), path, headers, signal };
    const sent = http.request(options).on('error', () => undefined);
    sent.end(request.review);
    const [response] = (await once(sent, 'response', { signal })) as [http.IncomingMessage];
    return { status: response.statusCode ?? 0, headers: response.headers, body: response };
  }

  close(): void {
    this.isOpen = false;
    this.agent.destroy();
  }
}

/** As few connections to one API server as will carry the requests. */
export class ConnectionPool {
  /** Told when a connection was found dead, with the last time that it was heard from. */
  onSilence?: (since: number) => void;
  private connections: Connection[] = [];
  private dialling?: Promise<void>;
  private generation = new AbortController();
  private clientCertificate = '';

  constructor(
    private readonly cluster: KubeCluster,
    private readonly tuning: Tuning,
  ) {}

  get hasPing(): boolean {
    return !this.connections.some((connection) => connection instanceof Http1Connection);
  }

  async send(request: WireRequest, tls: ConnectionOptions): Promise<WireResponse> {
    // A connection keeps the certificate that it was made with, even after that has expired.
    if (String(tls.cert) !== this.clientCertificate) this.discard();
    this.clientCertificate = String(tls.cert);

    for (;;) {
      request.signal.throwIfAborted();
      const connection = this.connections.find(({ hasRoom }) => hasRoom);
      if (connection) return connection.send(request);
      this.dialling ??= this.connect(tls).finally(() => (this.dialling = undefined));
      await this.dialling;
    }
  }

  /** Fails every request under way. Later ones get new connections. */
  discard(): void {
    this.generation.abort();
    this.generation = new AbortController();
    this.connections.splice(0).forEach((connection) => connection.close());
  }

  private async connect(tls: ConnectionOptions): Promise<void> {
    const { signal } = this.generation;
    setMaxListeners(Infinity, signal);
    const server = new URL(this.cluster.server);
    const written = this.cluster['proxy-url'];
    const proxy = written ? new URL(written) : proxyFor(server);
    const route = { server, proxy, tls, signal, timeout: this.tuning.probeTimeout };
    const socket = await dial(route, ['h2', 'http/1.1']);

    this.connections = this.connections.filter(({ isOpen }) => isOpen);
    if (socket instanceof TLSSocket && socket.alpnProtocol === 'h2') {
      const onSilence = (since: number): void => this.onSilence?.(since);
      this.connections.push(new Http2Connection(server.origin, socket, this.tuning, onSilence));
    } else {
      socket.destroy();
      this.connections.push(new Http1Connection(route));
    }
  }
}
