import type { FrozenResource } from '@/lib/api/snapshots';
import { buildChart } from '@/lib/timeline/chart';
import type { Chart } from '@/lib/timeline/chart';
import { defaultRange, rangeOfView } from '@/lib/timeline/default-range';
import { episodeKey } from '@/lib/timeline/evidence-key';
import { contains, fractionAt } from '@/lib/timeline/range';
import type { TimeRange } from '@/lib/timeline/range';
import { layOutScene } from '@/lib/timeline/scene';
import type { Scene } from '@/lib/timeline/scene';
import type { View } from '@/lib/timeline/view';
import { leadingFinding } from './headline';

export interface StillScene extends Scene {
  range: TimeRange;
  cursor: number | undefined;
}

function chartOf({ resource, timeline, activity }: FrozenResource): Chart {
  return buildChart(timeline, activity, resource.namespace);
}

/** The range in the view, or else the one that the page would choose. */
export function rangeShown(content: FrozenResource, view: View): TimeRange {
  const { resource, timeline } = content;
  const end = Date.parse(resource.deletedAt ?? timeline.now);
  return rangeOfView(view, defaultRange(chartOf(content), end));
}

/** A view that means the same later: its range is fixed, and it points at today's finding. */
export function pinnedView(content: FrozenResource, view: View): View & { range: TimeRange } {
  const lead = leadingFinding(content.resource);
  const evidence = view.evidence ?? (lead && episodeKey(lead));
  return { ...view, range: rangeShown(content, view), evidence };
}

/** A timeline that nobody can move, in UTC because its readers are in many zones. */
export function stillScene(content: FrozenResource, view: View, pixels: number): StillScene {
  const { timeline } = content;
  const range = rangeShown(content, view);
  const viewport = { range, pixels, zone: 'utc' as const, now: Date.parse(timeline.now) };
  const scene = layOutScene(chartOf(content), viewport);
  const { cursor } = view;
  const isOnAxis = cursor !== undefined && contains(range, cursor);
  return { ...scene, range, cursor: isOnAxis ? fractionAt(range, cursor) : undefined };
}
