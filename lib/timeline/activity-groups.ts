import type { ApiActivity } from '@/lib/api/resource';
import { activityKey } from './evidence-key';
import { overlaps } from './range';
import type { TimeRange } from './range';

/** The repeats of one log line or event, told by the latest of them. */
export interface ActivityGroup extends TimeRange {
  key: string;
  latest: ApiActivity;
  count: number;
}

function mentions({ text, reason, origin }: ApiActivity, search: string): boolean {
  return `${reason ?? ''} ${text} ${origin}`.toLowerCase().includes(search.trim().toLowerCase());
}

/** What happened within the range and has `search` in it, newest first. */
export function groupActivity(
  activity: ApiActivity[],
  range: TimeRange,
  search = '',
): ActivityGroup[] {
  const groups = new Map<string, ActivityGroup>();
  for (const item of activity) {
    const times = { from: Date.parse(item.firstAt), to: Date.parse(item.lastAt) };
    if (!overlaps(times, range) || !mentions(item, search)) continue;
    const key = activityKey(item);
    const group = groups.get(key) ?? { ...times, key, latest: item, count: 0 };
    if (times.to > group.to) Object.assign(group, { to: times.to, latest: item });
    group.from = Math.min(group.from, times.from);
    group.count += item.count;
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.to - a.to);
}
