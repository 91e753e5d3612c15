import { isIP } from 'node:net';
import { isLoopback } from '@/server/common/network';
import { UserError } from '@/server/common/user-error';

export interface HostPolicy {
  /** The address that we listen on. */
  host: string;
  publicUrl?: string;
  allowHost?: string[];
}

const HOST_HEADER = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/;

export function refuseExposure(
  flags: { host: string; allowUnauthenticatedAccess?: boolean },
  hasSignIn: boolean,
): void {
  if (isLoopback(flags.host) || hasSignIn || flags.allowUnauthenticatedAccess) return;
  throw new UserError(
    `--host ${flags.host} lets anyone who can reach this machine read your clusters' resources and logs; ` +
      'set up sign-in with `auth` in the config file or, if you mean that, add --allow-unauthenticated-access',
  );
}

function nameIn(hostHeader: string): string | undefined {
  const [, address, name] = HOST_HEADER.exec(hostHeader.toLowerCase()) ?? [];
  return address ?? name;
}

/**
 * A site that points its own name at our address could otherwise read every answer. It cannot do
 * that with a bare address, which is how probes reach a pod.
 */
export function isOurHost(hostHeader: string, policy: HostPolicy): boolean {
  const name = nameIn(hostHeader);
  if (!name) return false;
  if (isLoopback(name) || (isIP(name) !== 0 && !isLoopback(policy.host))) return true;
  const publicHost = policy.publicUrl ? [new URL(policy.publicUrl).host] : [];
  const ours = [policy.host, ...publicHost, ...(policy.allowHost ?? [])];
  return ours.some((host) => nameIn(host) === name);
}
