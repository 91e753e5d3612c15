import { messageOf } from '@/server/common/user-error';
import type { ApiClient } from '../client/api-client';
import { hasStatus } from '../client/api-error';
import { readObject } from '../client/bodies';
import type { Tuning } from '../tuning';
import type { ClusterClock } from './cluster-clock';

export interface ProbeParts {
  client: ApiClient;
  clock: ClusterClock;
  tuning: Tuning;
}

/** The first probe, which waits for someone who is entering a PIN or a device code. */
export function logInAndProbe(parts: ProbeParts, signal: AbortSignal): Promise<string | undefined> {
  return parts.client.logIn().then(() => probe(parts, signal), messageOf);
}

/** Asks for /version, and sets the clock by its Date header. Returns what is wrong, if anything. */
export async function probe(
  { client, clock, tuning }: ProbeParts,
  signal: AbortSignal,
): Promise<string | undefined> {
  const sentAt = tuning.wallClock();
  const request = { path: '/version', signal, timeout: tuning.probeTimeout, urgent: true };
  try {
    await client.stream(request, async (response) => {
      await readObject(response);
      clock.learn(response.headers.date, sentAt);
    });
    return undefined;
  } catch (error) {
    // A server that refuses this one route, or is busy, is still there.
    if (hasStatus(error, 403, 404, 429)) return undefined;
    const { origin } = client.server;
    if (hasStatus(error, 401)) return `${origin} does not accept the credentials`;
    return `cannot reach ${origin}: ${messageOf(error)}`;
  }
}
