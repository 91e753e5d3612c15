import { createServer } from 'node:http';
import type { IncomingHttpHeaders } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen, LOOPBACK } from './control-plane/ports';

interface Refusal {
  status: number;
  headers?: Record<string, string>;
  body?: string;
}

export interface MockReceiver {
  url: string;
  /** Refused ones too. */
  requests: { url?: string; headers: IncomingHttpHeaders; body: unknown }[];
  /** Each answers one request. With none left, a request is accepted. */
  refusals: Refusal[];
  stop(): void;
}

/** Stands in for Slack or a webhook, on loopback. */
export async function startMockReceiver(): Promise<MockReceiver> {
  const requests: MockReceiver['requests'] = [];
  const refusals: Refusal[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      requests.push({ url: request.url, headers: request.headers, body });
      const answer = refusals.shift() ?? { status: 200, body: 'ok' };
      response.writeHead(answer.status, answer.headers).end(answer.body);
    });
  });
  const url = `http://${LOOPBACK}:${await listen(server)}/services/hush`;
  return { url, requests, refusals, stop: () => server.close().closeAllConnections() };
}
