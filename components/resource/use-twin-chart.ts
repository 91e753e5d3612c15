import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { activityQuery, timelineQuery } from '@/components/api/queries';
import { buildChart } from '@/lib/timeline/chart';
import type { Chart } from '@/lib/timeline/chart';

export function useTwinChart(id: string | undefined, namespace: string | null): Chart | undefined {
  const enabled = id !== undefined;
  const { data: timeline } = useQuery({ ...timelineQuery(id ?? ''), enabled });
  const { data: list } = useQuery({ ...activityQuery(id ?? ''), enabled });
  return useMemo(
    () => timeline && buildChart(timeline, list?.activity ?? [], namespace),
    [timeline, list, namespace],
  );
}
