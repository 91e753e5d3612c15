import { healthOf, STALL_LIFETIME } from '@/lib/controllers/health';
import type { Lease } from '@/lib/controllers/lease';
import { workloadNameOf } from '@/lib/controllers/pod';
import type { Pod } from '@/lib/controllers/pod';
import type { Workload } from '@/lib/controllers/workload';
import { lastTime } from '@/lib/evidence/trace';
import { earliest, latest } from '@/lib/model/extremes';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ControllerView } from '@/lib/rules/dossier';
import { controllerId } from './ids';
import type { Speaker } from './log-book';
import { LEASE, POD } from './supporting-kinds';
import type { World } from './world';

export interface Examination {
  workload: Workload;
  view: ControllerView;
  pods: Pod[];
  speaker?: Speaker;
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
  const health = healthOf({
    workload,
    pods: isSeen(POD) ? pods : [],
    lease,
    leaseSeenAt,
    stall,
    workedAt,
    now: now(),
  });
  const deadlines = [
    lease && lease.expiresAt + WATCH_DELAY + SECOND,
    stall && lastTime(stall) + STALL_LIFETIME,
  ];
  return {
    workload,
    view: { id: controllerId(identity.key, namespace, name), namespace, name, health },
    pods,
    speaker,
    recheckAt: earliest(deadlines.filter((time) => time !== undefined && time > now())),
  };
}
