import type { ApiLane, Timeline } from '@/lib/api/resource';
import { episodeKey } from './evidence-key';
import type { TimeRange } from './range';

/** A lane with fewer spans that starts late is new, not cut short. */
const MANY_SPANS = 1000;

/** The server gives only the latest revisions and spans of a long history. */
export function lacksStartOf(range: TimeRange, timeline: Timeline): boolean {
  const [first] = timeline.revisions;
  if (first && first.number > 1 && range.from < Date.parse(first.at)) return true;
  const wantedFrom = Math.max(range.from, Date.parse(timeline.observedFrom));
  return [...timeline.lanes, ...timeline.conditions].some(({ spans }) => {
    return spans.length > MANY_SPANS && Date.parse(spans[0]?.from ?? '') > wantedFrom;
  });
}

/** Where both have an item, that of `latest` is kept. */
function joined<Item>(earlier: Item[], latest: Item[], keyOf: (item: Item) => unknown): Item[] {
  const known = new Set(latest.map(keyOf));
  return [...earlier.filter((item) => !known.has(keyOf(item))), ...latest];
}

function joinLanes(earlier: ApiLane[], latest: ApiLane[]): ApiLane[] {
  const keyOf = ({ kind, type }: ApiLane): string => `${kind} ${type}`;
  return joined(earlier, latest, keyOf).map((lane) => {
    const before = earlier.find((other) => keyOf(other) === keyOf(lane))?.spans ?? [];
    const spans = joined(before, lane.spans, ({ from, status }) => `${from} ${status}`);
    return { ...lane, spans };
  });
}

export function withEarlier(latest: Timeline, earlier: Timeline): Timeline {
  return {
    ...latest,
    conditions: joinLanes(earlier.conditions, latest.conditions),
    lanes: joinLanes(earlier.lanes, latest.lanes),
    gaps: joined(earlier.gaps, latest.gaps, ({ from }) => from),
    findings: joined(earlier.findings, latest.findings, episodeKey),
    revisions: joined(earlier.revisions, latest.revisions, ({ number }) => number),
  };
}
