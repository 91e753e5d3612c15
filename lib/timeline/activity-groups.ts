import type { ApiActivity } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import type { Time } from '@/lib/model/time';
import { activityKey } from './evidence-key';
import { gistOf } from './gist';
import { overlaps } from './range';
import type { TimeRange } from './range';

interface Repeats extends TimeRange {
  count: number;
}

/** The repeats of one Event, or of log lines that differ only in numbers, ids and fields. */
export interface ActivityGroup extends Repeats {
  key: string;
  /** The last of them up to the cursor, or the first where they all come after it. */
  latest: ApiActivity;
  items: ApiActivity[];
}

const timesOf = ({ firstAt, lastAt }: ApiActivity): TimeRange => ({
  from: Date.parse(firstAt),
  to: Date.parse(lastAt),
});

function repeatsOf(items: ApiActivity[]): Repeats {
  const times = items.map(timesOf);
  return {
    from: Math.min(...times.map(({ from }) => from)),
    to: Math.max(...times.map(({ to }) => to)),
    count: items.reduce((sum, { count }) => sum + count, 0),
  };
}

/** Only an item's first and last times are known. This is the later one that the cursor has passed. */
export function timeAtCursor(item: ApiActivity, cursor: Time = Infinity): Time {
  const { from, to } = timesOf(item);
  return to <= cursor ? to : from;
}

function latestAt(items: ApiActivity[], cursor: Time): ApiActivity {
  return items.reduce((best, item) => {
    const [time, bestTime] = [timeAtCursor(item, cursor), timeAtCursor(best, cursor)];
    const isBetter = bestTime > cursor ? time < bestTime : time > bestTime && time <= cursor;
    return isBetter ? item : best;
  });
}

/** What happened within the range and has `search` in it, newest first. */
export function groupActivity(
  activity: ApiActivity[],
  range: TimeRange,
  search = '',
  cursor: Time = Infinity,
): ActivityGroup[] {
  const wanted = search.trim().toLowerCase();
  const mentions = (item: ApiActivity): boolean =>
    wanted === '' || `${gistOf(item)} ${item.text} ${item.origin}`.toLowerCase().includes(wanted);
  const shown = activity.filter((item) => overlaps(timesOf(item), range) && mentions(item));
  return [...groupBy(shown, activityKey)]
    .map(([key, items]) => ({ key, items, latest: latestAt(items, cursor), ...repeatsOf(items) }))
    .sort((a, b) => b.to - a.to);
}

/** The different things that a group's lines say, newest first. */
export function wordingsOf({ items }: ActivityGroup): (Repeats & { text: string })[] {
  return [...groupBy(items, gistOf)]
    .map(([text, same]) => ({ text, ...repeatsOf(same) }))
    .sort((a, b) => b.to - a.to);
}
