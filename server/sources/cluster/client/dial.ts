import { EventEmitter, once } from 'node:events';
import type { ClientRequest } from 'node:http';
import net from 'node:net';
import tls from 'node:tls';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksClient } from 'socks';
import { hostOf } from '@/server/common/network';
import { SilenceError } from './api-error';

export interface Route {
  server: URL;
  proxy?: URL;
  tls: tls.ConnectionOptions;
  timeout: number;
  /** Gives up making a connection. */
  signal: AbortSignal;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

function addressOf(url: URL): { host: string; port: number } {
  return {
    host: hostOf(url),
    port: Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT),
  };
}

async function tunnel(proxy: URL, route: Route, signal: AbortSignal): Promise<net.Socket> {
  const destination = addressOf(route.server);
  if (proxy.protocol.startsWith('socks')) {
    const [userId, password] = [proxy.username, proxy.password].map(decodeURIComponent);
    const socks = { ...addressOf(proxy), type: 5, userId, password } as const;
    const options = { command: 'connect', proxy: socks, destination } as const;
    return (await SocksClient.createConnection(options)).socket;
  }
  // As with kubectl, a proxy's certificate is checked in the way that the cluster's is.
  const { cert, key, servername, ...trust } = route.tls;
  const agent = new HttpsProxyAgent(proxy, { ...trust, signal });
  // HTTP/2 needs the bare socket, so there is no request. The agent only reports to this.
  const request = new EventEmitter() as ClientRequest;
  const answered = once(request, 'proxyConnect');
  const socket = await agent.connect(request, { ...destination, secureEndpoint: false });
  const [{ statusCode }] = (await answered) as [{ statusCode: number }];
  if (statusCode === 200) return socket;
  throw new Error(`the proxy ${proxy.host} answered ${statusCode}`);
}

async function ready<S extends net.Socket>(
  socket: S,
  event: string,
  signal: AbortSignal,
): Promise<S> {
  try {
    await once(socket, event, { signal });
    // Whoever uses the socket hears of its errors. Until then, one must not end the process.
    return socket.on('error', () => undefined);
  } catch (error) {
    socket.destroy();
    // A name with several addresses fails with one error for each, and no message of its own.
    throw error instanceof AggregateError ? error.errors[0] : error;
  }
}

async function connect(
  route: Route,
  protocols: string[],
  signal: AbortSignal,
): Promise<net.Socket> {
  const address = addressOf(route.server);
  const socket = route.proxy
    ? await tunnel(route.proxy, route, signal)
    : await ready(net.connect(address), 'connect', signal);
  socket.setNoDelay(true);
  if (route.server.protocol === 'http:') return socket;

  const servername = route.tls.servername ?? (net.isIP(address.host) ? undefined : address.host);
  const options = { ...route.tls, ...address, socket, servername };
  return ready(tls.connect({ ...options, ALPNProtocols: protocols }), 'secureConnect', signal);
}

/** A socket to the API server, through any proxy, that offers these protocols. */
export async function dial(route: Route, protocols: string[]): Promise<net.Socket> {
  const attempt = new AbortController();
  const giveUp = (): void => attempt.abort(new SilenceError(route.timeout));
  const timer = setTimeout(giveUp, route.timeout);
  route.signal.addEventListener('abort', giveUp);
  try {
    route.signal.throwIfAborted();
    return await connect(route, protocols, attempt.signal);
  } catch (error) {
    throw attempt.signal.aborted ? attempt.signal.reason : error;
  } finally {
    clearTimeout(timer);
    route.signal.removeEventListener('abort', giveUp);
  }
}
