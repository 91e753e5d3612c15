import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import type { UseQueryOptions, UseQueryResult } from '@tanstack/react-query';
import { useNow } from '@/components/ui/use-now';
import type { AnonymousLink } from '@/lib/api/anonymous-links';
import type { Mute } from '@/lib/api/mutes';
import type {
  Controller,
  ControllerDetail,
  Inbox,
  KindSummary,
  Session,
  Source,
  SourceList,
  Topic,
} from '@/lib/api/overview';
import type { ClusterChangeList, ProblemDetail } from '@/lib/api/problem';
import type {
  ActivityQuery,
  Filter,
  FindingQuery,
  InboxQuery,
  ObjectQuery,
  ResourceQuery,
  TimelineQuery,
} from '@/lib/api/queries';
import type {
  ActivityList,
  FindingChangeList,
  ObjectAt,
  ResourceDetail,
  ResourceList,
  Timeline,
} from '@/lib/api/resource';
import type { Snapshot, SnapshotList } from '@/lib/api/snapshots';
import type { UncheckedList } from '@/lib/api/unchecked';
import type { UploadList } from '@/lib/api/uploads';
import type { QueryValues } from '@/lib/dashboard/links';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { get } from './request';

/** The changes on the stream after which a query is fetched again. */
type Dependencies = {
  topics: Topic[];
  /** The resource that it is about. */
  resource?: string;
};

/** Lists and counts of resources change with any of these. */
const OF_RESOURCES: Topic[] = ['resources', 'kinds', 'findings', 'mutes'];

declare module '@tanstack/react-query' {
  interface Register {
    queryMeta: Dependencies;
  }
}

function routeQuery<Answer>(
  route: string,
  meta: Dependencies,
  query: QueryValues = {},
): UseQueryOptions<Answer> {
  const queryKey: readonly unknown[] = [route, query];
  return queryOptions({
    queryKey,
    queryFn: ({ signal }) => get<Answer>(route, query, signal),
    meta,
  });
}

/** Keeps the last answer on screen while one to another query loads. */
function useSteadyQuery<Answer>(options: UseQueryOptions<Answer>): UseQueryResult<Answer> {
  return useQuery({ ...options, placeholderData: keepPreviousData });
}

function resourceRoute(id: string, part = ''): string {
  return `resources/${encodeURIComponent(id)}${part}`;
}

export function resourcesQuery(query: Partial<ResourceQuery>): UseQueryOptions<ResourceList> {
  return routeQuery('resources', { topics: OF_RESOURCES }, query);
}

export function useResources(query: Partial<ResourceQuery>): UseQueryResult<ResourceList> {
  return useSteadyQuery(resourcesQuery(query));
}

export function resourceQuery(id: string): UseQueryOptions<ResourceDetail> {
  // The detail also shows the states of its relatives, which change under other ids.
  return routeQuery(resourceRoute(id), { topics: OF_RESOURCES, resource: id });
}

export function useResource(id: string): UseQueryResult<ResourceDetail> {
  return useQuery(resourceQuery(id));
}

export function timelineQuery(id: string, query: TimelineQuery = {}): UseQueryOptions<Timeline> {
  return routeQuery(
    resourceRoute(id, '/timeline'),
    { topics: ['sources', 'mutes'], resource: id },
    query,
  );
}

export function activityQuery(
  id: string,
  query: Partial<ActivityQuery> = {},
): UseQueryOptions<ActivityList> {
  return routeQuery(resourceRoute(id, '/activity'), { topics: [], resource: id }, query);
}

export function useActivity(
  id: string,
  query?: Partial<ActivityQuery>,
): UseQueryResult<ActivityList> {
  return useSteadyQuery(activityQuery(id, query));
}

export function objectQuery(id: string, query: ObjectQuery = {}): UseQueryOptions<ObjectAt> {
  return routeQuery(resourceRoute(id, '/object'), { topics: [], resource: id }, query);
}

export function useObjectAt(id: string, query?: ObjectQuery): UseQueryResult<ObjectAt> {
  return useSteadyQuery(objectQuery(id, query));
}

export function inboxQuery(query: Partial<InboxQuery>): UseQueryOptions<Inbox> {
  return routeQuery('inbox', { topics: OF_RESOURCES }, query);
}

export function useInbox(query: Partial<InboxQuery>): UseQueryResult<Inbox> {
  return useSteadyQuery(inboxQuery(query));
}

export function useFindingChanges(query: Partial<FindingQuery>): UseQueryResult<FindingChangeList> {
  return useSteadyQuery(
    routeQuery<FindingChangeList>('findings/changes', { topics: ['findings', 'mutes'] }, query),
  );
}

export function useClusterChanges(query: Partial<FindingQuery>): UseQueryResult<ClusterChangeList> {
  const topics: Topic[] = ['resources', 'controllers'];
  return useSteadyQuery(routeQuery<ClusterChangeList>('changes', { topics }, query));
}

export function problemQuery(id: string): UseQueryOptions<ProblemDetail> {
  const topics: Topic[] = [...OF_RESOURCES, 'controllers'];
  return routeQuery(`problems/${encodeURIComponent(id)}`, { topics });
}

export function kindsQuery(): UseQueryOptions<{ kinds: KindSummary[] }> {
  return routeQuery('kinds', { topics: OF_RESOURCES });
}

export function useKinds(): UseQueryResult<KindSummary[]> {
  return useQuery({ ...kindsQuery(), select: (answer) => answer.kinds });
}

export function sourcesQuery(): UseQueryOptions<SourceList> {
  // A collector that has died sends no event, so we poll to see its source turn stale.
  return { ...routeQuery('sources', { topics: ['sources'] }), refetchInterval: 10 * SECOND };
}

export function useSources(): UseQueryResult<Source[]> {
  return useQuery({ ...sourcesQuery(), select: (answer) => answer.sources });
}

export function useSource(key: string | undefined): Source | undefined {
  return useSources().data?.find((source) => source.key === key);
}

/** The names of the retired clusters, if no other is left. */
export function useOnlyRetired(): string[] {
  const { sources = [], retired = [] } = useQuery(sourcesQuery()).data ?? {};
  return sources.every(({ state }) => state === 'capture') ? retired : [];
}

export function uploadsQuery(): UseQueryOptions<UploadList> {
  return routeQuery('captures', { topics: ['sources'] });
}

export function useUnchecked(filter: Filter): UseQueryResult<UncheckedList> {
  return useQuery(routeQuery<UncheckedList>('unchecked', { topics: ['sources'] }, filter));
}

export function useControllers(): UseQueryResult<Controller[]> {
  return useQuery({
    ...routeQuery<{ controllers: Controller[] }>('controllers', { topics: ['controllers'] }),
    select: (answer) => answer.controllers,
  });
}

export function controllerQuery(id: string): UseQueryOptions<ControllerDetail> {
  return routeQuery(`controllers/${encodeURIComponent(id)}`, { topics: ['controllers'] });
}

export function useController(id: string): UseQueryResult<ControllerDetail> {
  return useQuery(controllerQuery(id));
}

export function useMutes(): UseQueryResult<Mute[]> {
  return useQuery({
    ...routeQuery<{ mutes: Mute[] }>('mutes', { topics: ['mutes'] }),
    select: (answer) => answer.mutes,
  });
}

export function useSnapshot(id: string): UseQueryResult<Snapshot> {
  return useQuery(
    routeQuery<Snapshot>(`snapshots/${encodeURIComponent(id)}`, { topics: OF_RESOURCES }),
  );
}

export function useSnapshots(): UseQueryResult<SnapshotList> {
  // The stream does not announce them.
  return useQuery({ ...routeQuery<SnapshotList>('snapshots', { topics: [] }), staleTime: 0 });
}

export function anonymousLinksQuery(snapshot: string): UseQueryOptions<{ links: AnonymousLink[] }> {
  const route = `snapshots/${encodeURIComponent(snapshot)}/links`;
  // The stream does not announce them.
  return { ...routeQuery<{ links: AnonymousLink[] }>(route, { topics: [] }), staleTime: 0 };
}

export function useSession(): UseQueryResult<Session> {
  return useQuery(routeQuery<Session>('session', { topics: [] }));
}

/** With one cluster, its name on every row would only be noise. */
export function useSeveralClusters(): boolean {
  return (useSources().data?.length ?? 0) > 1;
}

/** Identifies a source by its key or, where that is not known, by its cluster's name. */
export type SourceId = { source?: string; cluster?: string };

/**
 * What time it is in a source: on the cluster's clock, which may be off ours, and standing still
 * in a capture. Ages count from this.
 */
export function usePresent({ source: key, cluster }: SourceId = {}): Time {
  const { data: sources = [], dataUpdatedAt } = useSources();
  const now = useNow();
  const matches = (source: Source): boolean =>
    key ? source.key === key : !cluster || source.cluster === cluster;
  const candidates = sources.filter(matches);
  const source = candidates.find(({ state }) => state === 'live') ?? candidates[0];
  if (source?.state === 'capture') return Date.parse(source.now);
  if (source?.state !== 'live') return now;
  return Date.parse(source.now) + Math.max(0, now - dataUpdatedAt);
}

/** Whether what is known of a source may be out of date, because it cannot be reached. */
export function useIsStale(key: string | undefined): boolean {
  const state = useSource(key)?.state;
  return state === 'stale' || state === 'connecting';
}
