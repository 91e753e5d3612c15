import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { activityQuery, timelineQuery, useActivity } from '@/components/api/queries';
import type { ActivityList, Timeline } from '@/lib/api/resource';
import { formatTime } from '@/lib/model/time';
import { lacksStartOf, withEarlier } from '@/lib/timeline/earlier';
import type { View } from '@/lib/timeline/view';

/** All of it where one answer holds it all. Otherwise, that of the range and search on screen. */
export function useActivityIn(id: string, { range, search }: View): UseQueryResult<ActivityList> {
  const { data: latest } = useQuery(activityQuery(id));
  const isPartial = !!latest && latest.total > latest.activity.length;
  const times = range && { from: formatTime(range.from), to: formatTime(range.to) };
  return useActivity(id, isPartial ? { ...times, q: search } : {});
}

/** The latest history, and the older part that the range reaches into. */
export function useTimelineIn(id: string, { range }: View): UseQueryResult<Timeline> {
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
