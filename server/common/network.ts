import { BlockList, isIP } from 'node:net';
import { getProxyForUrl } from 'proxy-from-env';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

/** `10.0.0.0/24`, or one address. */
export function isAddressRange(text: string): boolean {
  const [, address = '', bits = 0] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** Returns a test of whether a host is an address in one of the ranges. */
export function inRanges(ranges: string[]): (host: string) => boolean {
  const list = new BlockList();
  for (const range of ranges.filter(isAddressRange)) {
    const [address = '', bits] = range.split('/');
    if (bits) list.addSubnet(address, Number(bits), familyOf(address));
    else list.addAddress(address, familyOf(address));
  }
  return (host) => isIP(host) !== 0 && list.check(host, familyOf(host));
}

const isLoopbackAddress = inRanges(['127.0.0.0/8', '::1']);

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost') || isLoopbackAddress(host);
}

/** A URL's host, without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/**
 * The proxy that kubectl would take from the environment. Libraries such as undici's
 * EnvHttpProxyAgent read the same variables, but not as Go does: they send loopback through the
 * proxy, ignore address ranges in NO_PROXY, and refuse a proxy that is written with no scheme.
 */
export function proxyFor(url: URL): URL | undefined {
  const { env } = process;
  const isExempt = inRanges((env.no_proxy || env.NO_PROXY || '').split(/[\s,]+/));
  const proxy = getProxyForUrl(url.href);
  if (!proxy || isLoopback(hostOf(url)) || isExempt(hostOf(url))) return undefined;
  const written = env.https_proxy || env.HTTPS_PROXY;
  return new URL(proxy === `https://${written}` ? `http://${written}` : proxy);
}
