import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { activityQuery, useActivity } from '@/components/api/queries';
import type { ActivityQuery } from '@/lib/api/queries';
import type { ActivityList } from '@/lib/api/resource';
import { formatTime } from '@/lib/model/time';
import { useView } from './view-context';

const SETTLING_TIME = 300;

/** All of it where one answer holds it all. Otherwise, that of the range and search on screen. */
export function useLiveActivity(id: string): UseQueryResult<ActivityList> {
  const { range, search } = useView().view;
  const latest = useQuery(activityQuery(id));
  const isPartial = !!latest.data && latest.data.total > latest.data.activity.length;
  const from = range && formatTime(range.from);
  const to = range && formatTime(range.to);

  const [narrowed, setNarrowed] = useState<Partial<ActivityQuery>>({});
  useEffect(() => {
    if (!isPartial) return;
    const timer = setTimeout(() => setNarrowed({ from, to, q: search }), SETTLING_TIME);
    return () => clearTimeout(timer);
  }, [isPartial, from, to, search]);
  return useActivity(id, isPartial ? narrowed : {});
}
