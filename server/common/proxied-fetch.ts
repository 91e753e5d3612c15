import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { SECOND } from '@/lib/model/time';
import { dial } from '@/server/sources/cluster/client/dial';
import { proxyFor } from '@/server/sources/cluster/client/proxy';
import { messageOf } from './user-error';

const CONNECT_WITHIN = 10 * SECOND;
const STATUSES_WITHOUT_BODY = [204, 205, 304];

/** Its message holds no path or login, of the proxy or of what was asked for. */
export class ProxiedError extends Error {}

function toResponse(answer: http.IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = answer;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(headersDistinct)) {
    for (const value of values) headers.append(name, value);
  }
  if (!STATUSES_WITHOUT_BODY.includes(status)) {
    return new Response(Readable.toWeb(answer) as ReadableStream, { status, headers });
  }
  answer.resume();
  return new Response(null, { status, headers });
}

async function sendThrough(proxy: URL, url: URL, init: RequestInit): Promise<Response> {
  const request = new Request(url, init);
  const body = Buffer.from(await request.arrayBuffer());
  const signal = init.signal ?? request.signal;
  const route = { server: url, proxy, tls: {}, timeout: CONNECT_WITHIN, signal };
  const socket = await dial(route, ['http/1.1']);
  const sent = http.request({
    createConnection: () => socket,
    method: request.method,
    path: url.pathname + url.search,
    headers: { ...Object.fromEntries(request.headers), host: url.host, connection: 'close' },
    signal,
  });
  sent.on('error', () => undefined).end(body);
  const [answer] = (await once(sent, 'response')) as [http.IncomingMessage];
  return toResponse(answer);
}

/** `fetch` that follows no redirect, and takes `HTTPS_PROXY` and `NO_PROXY` as kubectl does. */
export async function proxiedFetch(target: string | URL, init: RequestInit): Promise<Response> {
  const url = new URL(target);
  const proxy = url.protocol === 'https:' ? proxyFor(url, undefined) : undefined;
  if (!proxy) return fetch(url, { ...init, redirect: 'manual' });
  // Apart, so that a malformed header fails with no message of ours repeating it.
  const headers = new Headers(init.headers);
  try {
    return await sendThrough(proxy, url, { ...init, headers });
  } catch (error) {
    init.signal?.throwIfAborted();
    const why = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    throw new ProxiedError(`it cannot be reached through the proxy ${proxy.host} (${why})`);
  }
}
