import { inRanges } from '@/server/common/network';
import type { Subject } from '@/server/sources/reviewer';
import type { ProxyConfig } from '@/server/config/auth-config';
import { outsideSubject } from './identity';
import type { RequestHeaders } from './identity';

/** The address that a request came from. The router sets it, and replaces whatever the client sent. */
export const PEER_HEADER = 'x-crosscheck-peer';

/** Node reads a header as Latin-1, and proxies write UTF-8. */
function textOf(headers: RequestHeaders, name: string | undefined): string {
  return Buffer.from((name && headers.get(name)) ?? '', 'latin1').toString();
}

export class TrustedProxy {
  private readonly trusts: (address: string) => boolean;

  constructor(private readonly config: ProxyConfig) {
    this.trusts = inRanges(config.trustedAddresses);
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
}
