import { healthOf, refusalOf, STALL_LIFETIME } from '@/lib/controllers/health';
import type { Lease } from '@/lib/controllers/lease';
import { workloadNameOf } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import type { Workload } from '@/lib/controllers/workload';
import { lastTime } from '@/lib/evidence/trace';
import { earliest, latest } from '@/lib/model/extremes';
import type { GroupKind } from '@/lib/model/kube';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ControllerView } from '@/lib/rules/dossier';
import { controllerId } from './ids';
import type { Speaker } from './log-book';
import { LEASE, POD, WORKLOAD_KINDS } from './supporting-kinds';
import type { World } from './world';

export interface Examination {
  workload: Workload;
  view: ControllerView;
  pods: Pod[];
  speaker?: Speaker;
  /** Its Lease, if that has run out as far as we have heard. */
  lapsedLease?: Lease;
  recheckAt?: Time;
}

/** Making a capture takes minutes, and its Leases may have been read at the start. */
const LONGEST_CAPTURE = 20 * MINUTE;

/** A renewal takes a moment to reach us. */
const WATCH_DELAY = 30 * SECOND;

function leasesSeenAt({ isLive, now }: World, leases: Lease[]): Time {
  if (isLive) return now() - WATCH_DELAY;
  const newest = latest(leases.map((lease) => lease.renewedAt)) ?? 0;
  return leases.length > 1 && now() - newest < LONGEST_CAPTURE ? newest : now();
}

/** The workload as it is now, or as it was when it went. */
function present({ platform, now }: World, chosen: Workload): Workload {
  const current = platform.current(chosen);
  if (current || chosen.type === 'Log' || chosen.type === 'Pod') return current ?? chosen;
  chosen.removedAt ??= now();
  return chosen;
}

/** With a part of what shows its health out of date, or not yet read, nothing is concluded. */
function isOutOfSight(
  { coverage }: World,
  { type, namespace }: Workload,
  known: GroupKind[],
): boolean {
  if (type === 'Log') return false;
  const own = WORKLOAD_KINDS.filter(({ kind }) => kind === type);
  return [...own, POD, LEASE].some((kind) => {
    const state = coverage.sightOf(kind, namespace)?.state ?? 'pending';
    // What we never had the right to see is done without.
    if (state === 'forbidden') return own.includes(kind) || known.includes(kind);
    return state === 'pending' || state === 'failing';
  });
}

export function examine(world: World, chosen: Workload): Examination {
  const { platform, logBook, coverage, identity, isLive, now } = world;
  const workload = present(world, chosen);
  const { namespace, name } = workload;
  const pods = platform.podsOf(workload);
  const speaker = logBook.find(namespace, name);

  const isSeen = (kind: typeof POD): boolean =>
    !isLive || coverage.sightOf(kind, namespace)?.state === 'listed';
  const leases = isSeen(LEASE) ? platform.allLeases() : [];
  const isOwn = (lease: Lease): boolean =>
    pods.some((pod) => pod.name === lease.holder) ||
    (workloadNameOf(lease.holder) === name && [lease.namespace, ''].includes(namespace));
  const [lease] = leases.filter(isOwn).sort((a, b) => b.renewedAt - a.renewedAt);

  const { stall, workedAt } = speaker ?? {};
  const leaseSeenAt = leasesSeenAt(world, leases);
  const known = [
    ...(pods.length > 0 ? [POD] : []),
    ...(platform.allLeases().some(isOwn) ? [LEASE] : []),
  ];
  const health =
    isLive && isOutOfSight(world, workload, known)
      ? 'unknown'
      : healthOf({
          workload,
          pods: isSeen(POD) ? pods : [],
          lease,
          leaseSeenAt,
          stall,
          workedAt,
          now: now(),
        });
  const refusal = refusalOf({ stall, now: now() });
  const deadlines = [
    lease && lease.expiresAt + WATCH_DELAY + SECOND,
    stall && lastTime(stall) + STALL_LIFETIME,
  ];
  return {
    workload,
    view: { id: controllerId(identity.key, namespace, name), namespace, name, health, refusal },
    pods,
    speaker,
    lapsedLease: lease && lease.expiresAt < leaseSeenAt ? lease : undefined,
    recheckAt: earliest(deadlines.filter((time) => time !== undefined && time > now())),
  };
}
