import { firstTime, lastTime, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { earliest, latest } from '@/lib/model/extremes';
import { DAY, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import type { ControllerView, Outage } from '@/lib/rules/dossier';
import type { Lease } from './lease';
import type { Pod } from './pod';
import type { Workload } from './workload';

export interface Vitals {
  workload: Workload;
  pods: Pod[];
  /** The freshest that its pods hold. */
  lease?: Lease;
  /** The time as of which the Lease is known. */
  leaseSeenAt: Time;
  /** Its log's current run of refused lists. */
  stall?: Trace;
  /** When its log last spoke of any resource. */
  workedAt?: Time;
  now: Time;
}

/** An informer that is refused tries again within a minute. */
export const STALL_LIFETIME = 5 * MINUTE;
const SHORTEST_STALL = MINUTE;

function podEvidence({ namespace, name, containers, readinessSince }: Pod, since: Time): Evidence {
  const troubles = containers.flatMap(({ waiting, lastExit, restarts }) => [
    waiting,
    lastExit && `last exit ${lastExit.reason}`,
    restarts > 0 ? `${restarts} restarts` : undefined,
  ]);
  const detail = troubles.filter(Boolean).join(', ');
  return {
    source: 'controller',
    at: readinessSince ?? since,
    text: `Pod ${namespace}/${name} is not ready${detail ? `: ${detail}` : ''}`,
    needs: { group: '', kind: 'Pod', namespace },
  };
}

function notRunning({ workload, pods }: Vitals): Outage | undefined {
  const { type, namespace, name, replicas, readyReplicas, unavailableSince, changedAt, removedAt } =
    workload;
  const reporting = pods.filter((pod) => pod.ready !== undefined);
  if (reporting.some((pod) => pod.ready)) return undefined;
  const isScaledDown = replicas === 0 || removedAt !== undefined;
  if (!isScaledDown && reporting.length === 0 && readyReplicas !== 0) return undefined;

  const podsSince = latest(reporting.map((pod) => pod.readinessSince));
  const failedAt = isScaledDown ? undefined : earliest([unavailableSince, podsSince]);
  const since = removedAt ?? failedAt ?? changedAt;
  if (since === undefined) return undefined;
  const shortage = isScaledDown ? 'is scaled to zero' : 'has no ready pod';
  const what = removedAt === undefined ? shortage : 'was deleted';
  const own: Evidence = {
    source: 'controller',
    at: since,
    text: `${type} ${namespace}/${name} ${what}`,
  };
  const evidence = [own, ...reporting.slice(0, 3).map((pod) => podEvidence(pod, since))];
  return { since, what, isInferred: false, evidence };
}

function leaseExpired({ lease, pods, leaseSeenAt, workedAt = 0 }: Vitals): Outage | undefined {
  if (!lease || lease.expiresAt >= leaseSeenAt || workedAt > lease.expiresAt + MINUTE)
    return undefined;
  // Nothing cleans up the Lease of an earlier version, or of a setup that elected a leader.
  const isLeftOver =
    !pods.some(({ name }) => name === lease.holder) && leaseSeenAt - lease.expiresAt > DAY;
  if (isLeftOver) return undefined;
  const { namespace, name, renewedAt, expiresAt } = lease;
  return {
    since: expiresAt,
    what: 'has stopped renewing its Lease',
    isInferred: true,
    evidence: [
      {
        source: 'controller',
        at: renewedAt,
        text: `Lease ${namespace}/${name} was last renewed`,
        needs: { group: 'coordination.k8s.io', kind: 'Lease', namespace },
      },
    ],
  };
}

export function refusalOf({ stall, now }: Pick<Vitals, 'stall' | 'now'>): Outage | undefined {
  if (!stall || now >= lastTime(stall) + STALL_LIFETIME) return undefined;
  const since = firstTime(stall);
  if (lastTime(stall) - since < SHORTEST_STALL) return undefined;
  return {
    since,
    what: 'cannot list what it watches',
    isInferred: true,
    evidence: [toEvidence(stall)],
  };
}

/** A controller that works on regardless is not down as a whole. */
function stalled(vitals: Vitals): Outage | undefined {
  const refusal = refusalOf(vitals);
  return refusal && (vitals.workedAt ?? 0) <= refusal.since + MINUTE ? refusal : undefined;
}

export function healthOf(vitals: Vitals): ControllerView['health'] {
  const { workload, pods, lease, leaseSeenAt } = vitals;
  // A pod may be unready for a sidecar's sake while the controller in it goes on leading.
  const isLeading = lease !== undefined && lease.expiresAt >= leaseSeenAt;
  const outage =
    (isLeading ? undefined : notRunning(vitals)) ?? leaseExpired(vitals) ?? stalled(vitals);
  if (outage) return outage;
  const isUp = isLeading || pods.some((pod) => pod.ready) || (workload.readyReplicas ?? 0) > 0;
  return isUp ? 'running' : 'unknown';
}
