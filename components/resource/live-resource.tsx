import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import {
  activityQuery,
  timelineQuery,
  useActivity,
  useResource,
  useSources,
} from '@/components/api/queries';
import { Loaded } from '@/components/ui/states';
import { useDebounced } from '@/components/ui/use-debounced';
import type { ActivityList, ResourceDetail, Timeline } from '@/lib/api/resource';
import type { FrozenResource } from '@/lib/api/snapshots';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { lacksStartOf, withEarlier } from '@/lib/timeline/earlier';
import type { View } from '@/lib/timeline/view';

/** What a resource page draws, whether it is live or a snapshot. */
export interface Shown extends FrozenResource {
  now: Time;
  isFrozen: boolean;
}

export function shownFrozen(content: FrozenResource): Shown {
  const now = Date.parse(content.timeline.now);
  return { ...content, now, isFrozen: true };
}

/** Fetches all log lines and Events if they fit in one answer, and otherwise those in the range and search. */
function useActivityIn(id: string, { range, search }: View): UseQueryResult<ActivityList> {
  const { data: latest } = useQuery(activityQuery(id));
  const isPartial = !!latest && latest.total > latest.activity.length;
  const times = range && { from: formatTime(range.from), to: formatTime(range.to) };
  return useActivity(id, isPartial ? { ...times, q: search } : {});
}

/** The latest history, and the older part that the range reaches into. */
function useTimelineIn(id: string, { range }: View): UseQueryResult<Timeline> {
  const query = useQuery(timelineQuery(id));
  const latest = query.data;
  const needsEarlier = !!range && !!latest && lacksStartOf(range, latest);
  const { data: earlier } = useQuery({
    ...timelineQuery(id, { to: formatTime(range?.to ?? 0) }),
    enabled: needsEarlier,
    // The past does not change, so the stream has no reason to refresh it.
    meta: { topics: [] },
  });
  const data = useMemo(() => latest && earlier && withEarlier(latest, earlier), [latest, earlier]);
  return query.isSuccess && data ? { ...query, data } : query;
}

/** History is fetched once the reader has stopped dragging or typing. */
const SETTLING_TIME = 300;

interface Props {
  id: string;
  view: View;
  children: (shown: Shown) => ReactNode;
}

/** Loads all that there is to show of a resource, and keeps it current. */
export function LiveResource({ id, view: latestView, children }: Props): ReactNode {
  const detail = useResource(id);
  const view = useDebounced(latestView, SETTLING_TIME);
  const history = useTimelineIn(id, view);
  const lines = useActivityIn(id, view);
  const { data: sources } = useSources();

  function combine(resource: ResourceDetail, timeline: Timeline, list: ActivityList): Shown {
    // Bars end at the last time that the server reported. The browser's clock would extend them unseen.
    const sourceNow = sources?.find(({ key }) => key === resource.source)?.now ?? timeline.now;
    const now = Math.max(Date.parse(timeline.now), Date.parse(sourceNow));
    const { activity, total, restricted } = list;
    const activityLeftOut = { cut: total - activity.length, restricted };
    return { resource, timeline, activity, activityLeftOut, object: null, now, isFrozen: false };
  }

  return (
    <Loaded query={detail}>
      {(resource) => (
        <Loaded query={history}>
          {(timeline) => (
            <Loaded query={lines}>{(list) => children(combine(resource, timeline, list))}</Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
