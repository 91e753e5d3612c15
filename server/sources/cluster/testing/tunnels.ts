import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { Certificate } from '@/e2e/lab/control-plane/certificate';
import { listen, LOOPBACK } from '@/e2e/lab/control-plane/ports';

/** A proxy that notes where it was asked to go, and goes to one port on loopback whatever that is. */
export interface Tunnel {
  port: number;
  asked: string[];
}

function relay(client: Duplex, port: number): void {
  const target = net.connect(port, LOOPBACK);
  for (const end of [client, target]) end.on('error', () => end.destroy());
  client.once('close', () => target.destroy());
  client.pipe(target).pipe(client);
}

async function open(server: net.Server, asked: string[]): Promise<Tunnel> {
  onTestFinished(() => void server.close());
  return { port: await listen(server), asked };
}

export function startConnectProxy(targetPort: number, certificate?: Certificate): Promise<Tunnel> {
  const asked: string[] = [];
  const server: net.Server = certificate ? https.createServer(certificate) : http.createServer();
  server.on('connect', ({ url, headers }: http.IncomingMessage, client: Duplex) => {
    asked.push([url, headers['proxy-authorization']].filter(Boolean).join(' '));
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(client, targetPort);
  });
  return open(server, asked);
}

export function startSocksProxy(targetPort: number): Promise<Tunnel> {
  const NO_AUTHENTICATION = Buffer.from([5, 0]);
  const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
  const asked: string[] = [];
  const greet = async (client: net.Socket): Promise<void> => {
    await once(client, 'data');
    client.write(NO_AUTHENTICATION);
    const [request] = (await once(client, 'data')) as [Buffer];
    asked.push(request.subarray(5, -2).toString());
    client.write(CONNECTED);
    relay(client, targetPort);
  };
  return open(
    net.createServer((client) => void greet(client)),
    asked,
  );
}
