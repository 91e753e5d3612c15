import { earliest, latest } from '@/lib/model/extremes';
import { DAY, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import type { Lease } from './lease';
import { mainContainers } from './pod';
import type { Pod } from './pod';
import type { Workload } from './workload';

/** A reason why a controller is not doing its work. */
export interface Outage {
  since: Time;
  /** Completes "Its controller …". */
  what: string;
  /** Its pods run, and only a Lease or a log says that it does not work. */
  isInferred: boolean;
  /** It was scaled to zero or deleted, as people do before they run it outside the cluster. */
  isStopped?: boolean;
  isCrashLoop?: boolean;
  evidence: Evidence[];
}

/** `unknown` where its pods or its Lease cannot be seen at present. */
export type Health = 'running' | 'unknown' | Outage;

/** A complaint that a controller has repeated in its log without a long pause. */
export interface Complaint {
  /** The first line. */
  evidence: Evidence;
  lastAt: Time;
}

export interface Vitals {
  workload: Workload;
  pods: Pod[];
  /** The freshest one that it holds. */
  lease?: Lease;
  /** The time as of which the Lease is known. */
  leaseSeenAt: Time;
  /** Its current run of refused lists. */
  refusedLists?: Complaint;
  /** The last thing that it logged before its process ended. */
  lastWords?: Evidence;
  /** The crash loop that it was in, if it has not worked since. */
  crashLoop?: Outage;
  /** When its log last spoke of any resource. */
  workedAt?: Time;
  now: Time;
}

/** An informer that is refused tries again within a minute, so after this long it has succeeded. */
export const REFUSED_LIST_LIFETIME = 5 * MINUTE;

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

function crashingSince(pod: Pod, now: Time): Time | undefined {
  const loops = mainContainers(pod, undefined).flatMap(({ crashLoop }) => crashLoop ?? []);
  return earliest(loops.filter(({ endsAt = Infinity }) => now < endsAt).map(({ since }) => since));
}

function notRunning({
  workload,
  pods,
  lease,
  lastWords,
  crashLoop,
  now,
}: Vitals): Outage | undefined {
  const { type, namespace, name, replicas, readyReplicas, unavailableSince, removedAt } = workload;
  const reporting = pods.filter((pod) => pod.ready !== undefined);
  if (reporting.some((pod) => pod.ready && crashingSince(pod, now) === undefined)) return undefined;
  const isStopped = replicas === 0 || removedAt !== undefined;
  if (!isStopped && reporting.length === 0 && readyReplicas !== 0) return undefined;

  const podsSince = latest(
    reporting.map((pod) => earliest([pod.readinessSince, crashingSince(pod, now)])),
  );
  const failedAt = isStopped
    ? undefined
    : earliest([unavailableSince, podsSince, crashLoop?.since]);
  // Scaling down leaves no time of its own, but the controller ran until it last renewed its Lease.
  const since = removedAt ?? failedAt ?? latest([workload.changedAt, lease?.renewedAt]);
  if (since === undefined) return undefined;

  const isCrashing = reporting.some(
    (pod) =>
      crashingSince(pod, now) !== undefined ||
      pod.containers.some(({ waiting }) => waiting === 'CrashLoopBackOff'),
  );
  // A rollout replaces the pod that crashed before the new one is ready. The cause must outlast that.
  if (crashLoop && !isCrashing && !isStopped)
    return { ...crashLoop, what: 'crashed repeatedly and has no ready pod', isCrashLoop: false };
  let what = isCrashing ? 'keeps crashing' : 'has no ready pod';
  if (isStopped) what = removedAt === undefined ? 'is scaled to zero' : 'was deleted';
  const evidence: Evidence[] = [
    { source: 'controller', at: since, text: `${type} ${namespace}/${name} ${what}` },
    ...(lastWords && !isStopped && lastWords.at >= since - MINUTE ? [lastWords] : []),
    ...reporting.slice(0, 3).map((pod) => podEvidence(pod, since)),
  ];
  return {
    since,
    what,
    isInferred: false,
    isStopped,
    isCrashLoop: isCrashing && !isStopped,
    evidence,
  };
}

function leaseExpired({ lease, pods, leaseSeenAt, workedAt = 0 }: Vitals): Outage | undefined {
  if (!lease || lease.expiresAt >= leaseSeenAt || workedAt > lease.expiresAt + MINUTE) {
    return undefined;
  }
  // Nothing cleans up the Lease of a pod that has gone, and its successor may not elect a leader.
  const holder = pods.find(({ name }) => name === lease.holder);
  if (!holder && (pods.length > 0 || leaseSeenAt - lease.expiresAt > DAY)) return undefined;
  const { namespace, name, renewedAt, expiresAt } = lease;
  return {
    // A pod that has restarted needs a moment to take its Lease again.
    since: Math.max(expiresAt, holder?.readinessSince ?? 0),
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

/** One refused list is what a restarting API server gives to everybody. A minute of them is not. */
export function cannotList(complaint: Complaint | undefined, now: Time): Outage | undefined {
  if (!complaint || now >= complaint.lastAt + REFUSED_LIST_LIFETIME) return undefined;
  const { evidence, lastAt } = complaint;
  if (lastAt - evidence.at < MINUTE) return undefined;
  const what = 'cannot list what it watches';
  return { since: evidence.at, what, isInferred: true, evidence: [evidence] };
}

/** A controller that works on regardless is not down as a whole. */
function stalled({ refusedLists, now, workedAt = 0 }: Vitals): Outage | undefined {
  const outage = cannotList(refusedLists, now);
  return outage && workedAt <= outage.since + MINUTE ? outage : undefined;
}

export function healthOf(vitals: Vitals): Health {
  const { workload, pods, lease, leaseSeenAt, now } = vitals;
  // A pod may be unready for a sidecar's sake while the controller in it goes on leading.
  const isCrashing = pods.some((pod) => pod.name === lease?.holder && crashingSince(pod, now));
  const isLeading = lease !== undefined && lease.expiresAt >= leaseSeenAt && !isCrashing;
  const outage =
    (isLeading ? undefined : notRunning(vitals)) ?? leaseExpired(vitals) ?? stalled(vitals);
  if (outage) return outage;
  const isUp = isLeading || pods.some((pod) => pod.ready) || (workload.readyReplicas ?? 0) > 0;
  return isUp ? 'running' : 'unknown';
}
