import { earliest, latest } from '@/lib/model/extremes';
import type { ObjectKey } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { StatusReading } from '@/lib/status/reading';
import type { Blame } from './blame';
import type { Timing } from './deadlines';
import type { StatusMarks } from './status-marks';
import type { WantedCount, WantedValue } from './wanted-values';
import type { Write } from './writes';

/** All that the rules need from an object's body. The body itself is not kept. */
export interface Facts {
  key: ObjectKey;
  createdAt?: Time;
  /** Set while it is being deleted. `at` is when that was asked for. */
  deletion?: { at: Time; finalizers: string[] };
  generation?: number;
  status: StatusReading;
  marks: StatusMarks;
  writes: Write[];
  /** Set while it is suspended. `timed` marks a pause with an end of its own. */
  suspension?: { field: string; write?: Write; timed: boolean };
  counts?: StatusReading['counts'];
  /** How many members its spec asks for, whether or not its status counts them. */
  replicas?: number;
  /** What it manages outside the cluster. */
  identity?: string;
  /** Resources of one kind are siblings only where this is equal. */
  variant: string;
  outline: number;
  /** Set on an object that is one revision of its owner, such as a ReplicaSet. */
  isRevision: boolean;
  /** Its update strategy keeps some of its pods on the old template. */
  isPartitioned: boolean;
  /** It was not made by its owner. It names that owner itself, as a database names its server. */
  isAttached: boolean;
  /** It has a finalizer of its own API group, so a controller has begun work on it. */
  hasOwnFinalizer: boolean;
  /** It reports a state such as Succeeded, which is also said of some things that live on. */
  saysDone: boolean;
  /** It reports a phase that comes only before a first success, such as Creating. */
  isInFirstPhase: boolean;
  /** What its message says is wrong, while it is not ready. */
  blame?: Blame;
  timing: Timing;
  wanted: readonly WantedValue[];
  /** The counts that its spec asks for, of the whole and of its parts. */
  wantedCounts: readonly WantedCount[];
  /** `spec.version`, where that is a version number. */
  version?: string;
  /** The Secrets that its status says it has made. */
  madeSecrets: readonly { field: string; name: string }[];
  /** The images that its spec names. */
  images: readonly string[];
}

/** A manager that owns the status too is left out, because its time may be that of a status write. */
export function specWrittenAt({ writes }: Facts): Time | undefined {
  return latest(writes.map((write) => (write.spec && !write.status ? write.at : undefined)));
}

export function statusWrittenAt({ writes }: Facts): Time | undefined {
  return latest(writes.map((write) => (write.status ? write.at : undefined)));
}

/** The latest moment in the past that the object itself records. */
export function lastTouchedAt(facts: Facts): Time | undefined {
  const { createdAt, deletion, marks, writes } = facts;
  return latest([createdAt, deletion?.at, marks.newestTime, ...writes.map((write) => write.at)]);
}

/** The controller's clock is not the API server's. */
const CLOCK_SLACK = 5 * SECOND;

/**
 * Whatever was said before this time was about an earlier object of the same name. An object that
 * was restored from a backup has a status that is older than it is.
 */
export function lifeStart({ createdAt, status }: Facts): Time {
  return createdAt === undefined
    ? 0
    : (earliest([createdAt, status.claim.since]) ?? 0) - CLOCK_SLACK;
}
