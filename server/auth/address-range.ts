import { isIP } from 'node:net';

interface AddressRange {
  address: string;
  bits: number;
  family: 'ipv4' | 'ipv6';
}

/** `10.0.0.0/24`, or one address. */
export function parseAddressRange(text: string): AddressRange | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const version = isIP(address);
  const allBits = version === 4 ? 32 : 128;
  const bits = prefix === undefined ? allBits : Number(prefix);
  if (version === 0 || bits > allBits) return undefined;
  return { address, bits, family: version === 4 ? 'ipv4' : 'ipv6' };
}
