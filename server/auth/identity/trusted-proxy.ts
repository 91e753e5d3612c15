import { BlockList, isIP } from 'node:net';
import type { Subject } from '@/server/sources/reviewer';
import { parseAddressRange } from '../address-range';
import type { ProxyConfig } from '../auth-config';
import { outsideSubject } from './identity';
import type { RequestHeaders } from './identity';

/** The address of the socket. The gate writes it over whatever was sent. */
export const PEER_HEADER = 'x-crosscheck-peer';

/** Node reads a header as Latin-1, and proxies write UTF-8. */
function textOf(headers: RequestHeaders, name: string | undefined): string {
  return Buffer.from((name && headers.get(name)) ?? '', 'latin1').toString();
}

export class TrustedProxy {
  private readonly trusted = new BlockList();

  constructor(private readonly config: ProxyConfig) {
    for (const range of config.trustedAddresses.map(parseAddressRange)) {
      if (range) this.trusted.addSubnet(range.address, range.bits, range.family);
    }
  }

  subjectOf(headers: RequestHeaders): Subject | undefined {
    const { userHeader, usernamePrefix, groupsHeader, groupsPrefix } = this.config;
    const user = textOf(headers, userHeader);
    if (user === '' || !this.trusts(headers.get(PEER_HEADER) ?? '')) return undefined;
    const groups = textOf(headers, groupsHeader)
      .split(',')
      .map((group) => group.trim())
      .filter(Boolean);
    return outsideSubject(
      usernamePrefix + user,
      groups.map((group) => groupsPrefix + group),
    );
  }

  private trusts(address: string): boolean {
    const version = isIP(address);
    return version !== 0 && this.trusted.check(address, version === 4 ? 'ipv4' : 'ipv6');
  }
}
