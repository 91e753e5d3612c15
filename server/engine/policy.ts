import type { Lease } from '@/lib/controllers/lease';
import { latest } from '@/lib/model/extremes';
import type { Demand, KindCoverage, LogState, SourceState } from '@/lib/model/observation';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

type Watch = Pick<KindCoverage, 'state'>;

/** Everything in which judging a live cluster differs from judging a capture. */
export interface Policy {
  /** Asks the source for more. A capture has nothing more to give, and so has none. */
  want?: (demand: Demand) => void;
  firstState: SourceState;
  /** The state of a log that has sent lines, and has not said how it stands. */
  logState: LogState;
  /** Completes "Secret default/db …" for an object that was looked for and is not there. */
  absence: string;
  /** When an object that was listed is known to have been so. Without one, its own times count. */
  listedAt(): Time | undefined;
  /** Whether what is known of a kind is all that there is to know at present. */
  isCurrent(watch: Watch | undefined): boolean;
  /** Whether a kind's objects can no longer be trusted, because it cannot be read any more. */
  isOutOfDate(watch: Watch | undefined): boolean;
  /** Whether a kind of Kubernetes' own is judged, given how its source marked the object. */
  selectsBuiltIn(supporting: boolean | undefined, isKindSelected: boolean): boolean;
  /** The time as of which a Lease is known, given every Lease in sight. */
  leaseSeenAt(lease: Lease, all: Iterable<Lease>): Time;
}

/** A renewal takes a moment to reach us. */
export const WATCH_DELAY = 30 * SECOND;

/** Making a capture takes minutes, and its Leases may have been read at the start. */
const LONGEST_CAPTURE = 20 * MINUTE;

/** Whether a kind was tried and cannot be read. */
export const isUnreadable = (watch: Watch | undefined): boolean =>
  watch?.state === 'forbidden' || watch?.state === 'failing';

export function livePolicy(now: () => Time, want: (demand: Demand) => void): Policy {
  return {
    want,
    firstState: 'connecting',
    logState: 'following',
    absence: 'does not exist',
    listedAt: now,
    isCurrent: (watch) => watch?.state === 'listed',
    isOutOfDate: isUnreadable,
    selectsBuiltIn: (supporting, isKindSelected) => !supporting && isKindSelected,
    leaseSeenAt: () => now() - WATCH_DELAY,
  };
}

export function capturePolicy(now: () => Time): Policy {
  return {
    firstState: 'capture',
    logState: 'ended',
    absence: 'is not in this capture',
    listedAt: () => undefined,
    isCurrent: () => true,
    isOutOfDate: () => false,
    selectsBuiltIn: (supporting) => supporting === false,
    leaseSeenAt(lease, all) {
      // Other holders' renewals tell when the Leases were read. A frozen pod's own tell nothing.
      const others = [...all].filter(
        ({ holder, expiresAt }) => holder !== lease.holder && expiresAt > lease.renewedAt,
      );
      const readAt = latest(others.map(({ renewedAt }) => renewedAt)) ?? 0;
      return now() - readAt < LONGEST_CAPTURE ? readAt : now() - WATCH_DELAY;
    },
  };
}
