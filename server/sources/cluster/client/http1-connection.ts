import { once } from 'node:events';
import http from 'node:http';
import type { Duplex } from 'node:stream';
import { methodOf } from './connection';
import type { Connection, WireRequest, WireResponse } from './connection';
import { dial } from './dial';
import type { Route } from './dial';

type OnSocket = (error: Error | null, socket?: Duplex) => void;

/** For a server or proxy with no HTTP/2: a socket for each request under way. */
export class Http1Connection implements Connection {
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
