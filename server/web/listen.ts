import { once } from 'node:events';
import type { Server } from 'node:http';
import { isIPv6 } from 'node:net';
import type { AddressInfo } from 'node:net';
import { messageOf, UserError } from '@/server/common/user-error';

const EVERY_ADDRESS = ['0.0.0.0', '::'];

function explain(error: unknown, host: string, port: number): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return `port ${port} is in use on ${host}; choose another with --port`;
  if (code === 'EACCES') return `port ${port} needs more rights; choose another with --port`;
  if (code === 'EADDRNOTAVAIL') return `--host ${host} is not an address of this machine`;
  return `cannot listen on ${host}, port ${port}: ${messageOf(error)}`;
}

/** Returns the origin that reaches the server from this machine. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(explain(error, host, port));
  }
  const name = EVERY_ADDRESS.includes(host) ? 'localhost' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
