import type { Source } from '@/lib/api/overview';
import type { Timeline } from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { inUtc } from '@/lib/timeline/clock';
import { listed } from '@/lib/text/wording';

/** How up to date our knowledge of a cluster was. A shared copy has to say so itself. */
export interface Freshness {
  cluster: string;
  /** Its present, which stands still in a capture. */
  now: Time;
  /** Since when it has been stale, if it still is. */
  lostAt?: Time;
  isUnread?: boolean;
  /** When Crosscheck first saw a resource that already existed. */
  foundAt?: Time;
}

/** A creation time is in whole seconds, and a watch takes a moment to tell of it. */
const SEEN_AT_BIRTH = 5 * SECOND;
/** The evidence about a resource is read within this time of first seeing it. */
const FIRST_LOOK = MINUTE;

export function openGap({ gaps }: Timeline): Timeline['gaps'][number] | undefined {
  return gaps.find(({ to }) => to === null);
}

type SourceState = Pick<Source, 'cluster' | 'now' | 'state' | 'since' | 'ready'>;

export function freshnessOfSource({ cluster, now, state, since, ready }: SourceState): Freshness {
  const lostAt = state === 'stale' ? Date.parse(since) : undefined;
  return { cluster, now: Date.parse(now), lostAt, isUnread: !ready };
}

export function freshnessOfContent({ resource, timeline }: FrozenResource): Freshness {
  const gap = resource.deletedAt ? undefined : openGap(timeline);
  const lostAt = gap && Date.parse(gap.from);
  const firstSeen = Date.parse(timeline.observedFrom);
  const wasThereBefore = Date.parse(resource.createdAt ?? '') < firstSeen - SEEN_AT_BIRTH;
  const foundAt = wasThereBefore ? firstSeen : undefined;
  return { cluster: resource.cluster, now: Date.parse(timeline.now), lostAt, foundAt };
}

/** A cluster that was stale counts even if none of its resources is in the snapshot. */
export function freshnessOfSnapshot({ frozen, sources = [] }: Snapshot): Freshness[] {
  return [...frozen.map(freshnessOfContent), ...sources.map(freshnessOfSource)];
}

export function latestPresent(freshness: Freshness[]): Time | undefined {
  return freshness.length > 0 ? Math.max(...freshness.map(({ now }) => now)) : undefined;
}

/**
 * How far a start time can be trusted. With no evidence of when something began, it is when Crosscheck
 * first looked: a capture's own time, or the moment at which a watch found it.
 */
export function certaintyOf(since: string, freshness: Freshness[]): 'exact' | 'latest' | 'unknown' {
  const start = Date.parse(since);
  if (freshness.some(({ now }) => now === start)) return 'unknown';
  const wasFound = ({ foundAt = Infinity }: Freshness): boolean =>
    foundAt <= start && start < foundAt + FIRST_LOOK;
  return freshness.some(wasFound) ? 'latest' : 'exact';
}

export function sinceText(since: string, freshness: Freshness[]): string {
  const certainty = certaintyOf(since, freshness);
  if (certainty === 'unknown') return 'since an unknown time';
  return `since ${inUtc(since)}${certainty === 'latest' ? ' or earlier' : ''}`;
}

const clustersOf = (freshness: Freshness[]): string =>
  listed([...new Set(freshness.map(({ cluster }) => cluster))]);

/** Why what was seen may not be how things are. Empty if there is no reason. */
export function caveatOf(freshness: Freshness[]): string {
  const lost = freshness.filter(({ lostAt }) => lostAt !== undefined);
  if (lost.length > 0) {
    const earliest = Math.min(...lost.map(({ lostAt = Infinity }) => lostAt));
    return `May be out of date: ${clustersOf(lost)} not observed since ${inUtc(earliest)}`;
  }
  const unread = freshness.filter(({ isUnread }) => isUnread);
  return unread.length > 0 ? `More may be found: still reading ${clustersOf(unread)}` : '';
}
