import type { Source } from '@/lib/api/overview';
import type { Timeline } from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { inUtc } from '@/lib/timeline/clock';
import { listed } from '@/lib/text/wording';

/** Whether a cluster was being observed. A shared copy has no page header to warn that it was not. */
export interface Sight {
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

export function sightOfSource({ cluster, now, state, since, ready }: SourceState): Sight {
  const lostAt = state === 'stale' ? Date.parse(since) : undefined;
  return { cluster, now: Date.parse(now), lostAt, isUnread: !ready };
}

export function sightOfContent({ resource, timeline }: FrozenResource): Sight {
  const gap = resource.deletedAt ? undefined : openGap(timeline);
  const lostAt = gap && Date.parse(gap.from);
  const firstSight = Date.parse(timeline.observedFrom);
  const wasThereBefore = Date.parse(resource.createdAt ?? '') < firstSight - SEEN_AT_BIRTH;
  const foundAt = wasThereBefore ? firstSight : undefined;
  return { cluster: resource.cluster, now: Date.parse(timeline.now), lostAt, foundAt };
}

/** A cluster that was stale counts even if none of its resources is in the snapshot. */
export function sightsOfSnapshot({ frozen, sources = [] }: Snapshot): Sight[] {
  return [...frozen.map(sightOfContent), ...sources.map(sightOfSource)];
}

export function latestPresent(sights: Sight[]): Time | undefined {
  return sights.length > 0 ? Math.max(...sights.map(({ now }) => now)) : undefined;
}

/**
 * What a start time is worth. With no evidence of when something began, it is when Crosscheck
 * first looked: a capture's own time, or the moment at which a watch found it.
 */
export function certaintyOf(since: string, sights: Sight[]): 'exact' | 'latest' | 'unknown' {
  const start = Date.parse(since);
  if (sights.some(({ now }) => now === start)) return 'unknown';
  const wasFound = ({ foundAt = Infinity }: Sight): boolean =>
    foundAt <= start && start < foundAt + FIRST_LOOK;
  return sights.some(wasFound) ? 'latest' : 'exact';
}

export function sinceText(since: string, sights: Sight[]): string {
  const certainty = certaintyOf(since, sights);
  if (certainty === 'unknown') return 'since an unknown time';
  return `since ${inUtc(since)}${certainty === 'latest' ? ' or earlier' : ''}`;
}

const clustersOf = (sights: Sight[]): string =>
  listed([...new Set(sights.map(({ cluster }) => cluster))]);

/** Why what was seen may not be how things are. Empty if there is no reason. */
export function caveatOf(sights: Sight[]): string {
  const lost = sights.filter(({ lostAt }) => lostAt !== undefined);
  if (lost.length > 0) {
    const earliest = Math.min(...lost.map(({ lostAt = Infinity }) => lostAt));
    return `May be out of date: ${clustersOf(lost)} not observed since ${inUtc(earliest)}`;
  }
  const unread = sights.filter(({ isUnread }) => isUnread);
  return unread.length > 0 ? `More may be found: still reading ${clustersOf(unread)}` : '';
}
