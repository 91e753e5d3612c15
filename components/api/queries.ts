import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import type { UseQueryOptions, UseQueryResult } from '@tanstack/react-query';
import type { AnonymousLink } from '@/lib/api/anonymous-links';
import type { Mute } from '@/lib/api/mutes';
import type {
  Controller,
  ControllerDetail,
  Inbox,
  KindSummary,
  Session,
  Source,
  Topic,
} from '@/lib/api/overview';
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
  FindingList,
  ObjectAt,
  ResourceDetail,
  ResourceList,
  Timeline,
} from '@/lib/api/resource';
import type { Snapshot, SnapshotList } from '@/lib/api/snapshots';
import type { UncheckedList } from '@/lib/api/unchecked';
import type { UploadList } from '@/lib/api/uploads';
import type { QueryValues } from '@/lib/links';
import { get } from './request';

/** What puts an answer out of date: a change to one of these topics, or to this resource. */
type Dependencies = { topics: Topic[]; resource?: string };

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
  return routeQuery('resources', { topics: ['resources', 'findings', 'mutes'] }, query);
}

export function useResources(query: Partial<ResourceQuery>): UseQueryResult<ResourceList> {
  return useSteadyQuery(resourcesQuery(query));
}

export function resourceQuery(id: string): UseQueryOptions<ResourceDetail> {
  // The detail also shows the states of its relatives, which change under other ids.
  return routeQuery(resourceRoute(id), { topics: ['resources', 'mutes'], resource: id });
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

export function useInbox(query: Partial<InboxQuery>): UseQueryResult<Inbox> {
  return useSteadyQuery(
    routeQuery<Inbox>('inbox', { topics: ['resources', 'findings', 'mutes'] }, query),
  );
}

export function useFindings(query: Partial<FindingQuery>): UseQueryResult<FindingList> {
  return useSteadyQuery(
    routeQuery<FindingList>('findings', { topics: ['findings', 'mutes'] }, query),
  );
}

export function useKinds(): UseQueryResult<KindSummary[]> {
  const topics: Topic[] = ['kinds', 'resources', 'findings', 'mutes'];
  return useQuery({
    ...routeQuery<{ kinds: KindSummary[] }>('kinds', { topics }),
    select: (answer) => answer.kinds,
  });
}

export function useSources(): UseQueryResult<Source[]> {
  return useQuery({
    ...routeQuery<{ sources: Source[] }>('sources', { topics: ['sources', 'kinds'] }),
    select: (answer) => answer.sources,
    // A collector that dies announces nothing: its source only turns stale with time.
    refetchInterval: 10_000,
  });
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

export function useController(id: string): UseQueryResult<ControllerDetail> {
  return useQuery(
    routeQuery<ControllerDetail>(`controllers/${encodeURIComponent(id)}`, {
      topics: ['controllers'],
    }),
  );
}

export function useMutes(): UseQueryResult<Mute[]> {
  return useQuery({
    ...routeQuery<{ mutes: Mute[] }>('mutes', { topics: ['mutes'] }),
    select: (answer) => answer.mutes,
  });
}

export function useSnapshot(id: string): UseQueryResult<Snapshot> {
  return useQuery(
    routeQuery<Snapshot>(`snapshots/${encodeURIComponent(id)}`, {
      topics: ['resources', 'findings'],
    }),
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
