import type { Subject } from '@/server/sources/reviewer';

export interface Identity {
  via: 'oidc' | 'proxy' | 'token';
  /** As it is shown, and recorded beside what they make. */
  name: string;
  subject: Subject;
  /** For a token, the key of the one cluster that vouches for it. */
  source?: string;
}

export type RequestHeaders = Pick<Headers, 'get'>;

/** Names the cluster that a bearer token is for. */
export const CLUSTER_HEADER = 'X-Crosscheck-Cluster';

const isReserved = (name: string): boolean => name.startsWith('system:');

/** Nobody outside Kubernetes may claim one of its own names, such as `system:masters`. */
export function outsideSubject(user: string, groups: string[]): Subject | undefined {
  if (isReserved(user)) return undefined;
  const ordinary = new Set(groups.filter((group) => !isReserved(group)));
  return { user, groups: [...[...ordinary].sort(), 'system:authenticated'] };
}
