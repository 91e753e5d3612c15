import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import { SocksClient } from 'socks';

export interface Address {
  host: string;
  port: number;
}

interface Destination {
  server: URL;
  tls: ConnectionOptions;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

export function addressOf(url: URL): Address {
  const port = Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT);
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port };
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

/** Go reads address ranges in NO_PROXY, and clusters are often exempted that way. */
function isInExemptRange(host: string): boolean {
  const family = net.isIPv6(host) ? 'ipv6' : 'ipv4';
  const exempt = process.env.no_proxy || process.env.NO_PROXY || '';
  const ranges = new net.BlockList();
  for (const [, base = '', bits] of exempt.matchAll(/([\da-f.:]+)\/(\d+)/gi)) {
    const fits = net.isIP(base) === net.isIP(host) && Number(bits) <= (net.isIPv6(base) ? 128 : 32);
    if (fits && net.isIP(base)) ranges.addSubnet(base, Number(bits), family);
  }
  return ranges.check(host, family);
}

/** The proxy that kubectl would use. */
export function proxyFor(server: URL, proxyUrl: string | undefined): URL | undefined {
  if (proxyUrl) return new URL(proxyUrl);
  if (isLoopback(server) || isInExemptRange(addressOf(server).host)) return undefined;
  const proxy = getProxyForUrl(server.href);
  if (!proxy) return undefined;
  // With no scheme, Go takes a proxy to speak plain HTTP. This library takes the server's scheme.
  const written = process.env.https_proxy || process.env.HTTPS_PROXY;
  return new URL(proxy === `https://${written}` ? `http://${written}` : proxy);
}

async function throughSocks(proxy: URL, destination: Address): Promise<net.Socket> {
  const userId = decodeURIComponent(proxy.username);
  const password = decodeURIComponent(proxy.password);
  const { socket } = await SocksClient.createConnection({
    command: 'connect',
    proxy: { ...addressOf(proxy), type: 5, userId, password },
    destination,
  });
  return socket;
}

async function throughHttp(
  proxy: URL,
  { server, tls }: Destination,
  signal: AbortSignal,
): Promise<net.Socket> {
  const target = `${server.hostname}:${addressOf(server).port}`;
  const headers: http.OutgoingHttpHeaders = { host: target };
  if (proxy.username) {
    const login = decodeURIComponent(`${proxy.username}:${proxy.password}`);
    headers['proxy-authorization'] = `Basic ${Buffer.from(login).toString('base64')}`;
  }
  const address = addressOf(proxy);
  const servername = net.isIP(address.host) ? '' : address.host;
  // As with kubectl, a proxy's certificate is checked in the way that the cluster's is.
  const trust = { ca: tls.ca, rejectUnauthorized: tls.rejectUnauthorized ?? true, servername };
  const options = { ...address, ...trust, method: 'CONNECT', path: target, headers, signal };
  const request = (proxy.protocol === 'https:' ? https : http).request(options).end();
  const [answer, socket] = (await once(request, 'connect')) as [http.IncomingMessage, net.Socket];
  if (answer.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy ${proxy.host} answered ${answer.statusCode}`);
}

export function tunnel(proxy: URL, route: Destination, signal: AbortSignal): Promise<net.Socket> {
  return proxy.protocol.startsWith('socks')
    ? throughSocks(proxy, addressOf(route.server))
    : throughHttp(proxy, route, signal);
}
