import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { SilenceError } from './api-error';
import { addressOf, tunnel } from './proxy';

export interface Route {
  server: URL;
  proxy?: URL;
  tls: tls.ConnectionOptions;
  timeout: number;
  /** Gives up making a connection. */
  signal: AbortSignal;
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
  const { rejectUnauthorized = true } = route.tls;
  const options = { ...route.tls, ...address, socket, servername, rejectUnauthorized };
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
