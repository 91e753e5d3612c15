import { once } from 'node:events';
import net from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Listens on a free port of the loopback address, and returns the port. */
export async function listen(server: net.Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), 'listening');
  return (server.address() as net.AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = net.createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}
