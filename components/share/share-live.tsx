import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { QueryClient } from '@tanstack/react-query';
import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useCreateSnapshot } from '@/components/api/mutations';
import {
  activityQuery,
  objectQuery,
  problemQuery,
  resourceQuery,
  timelineQuery,
  useInbox,
  useResources,
  useSession,
  useSources,
} from '@/components/api/queries';
import { LiveResource } from '@/components/resource/live-resource';
import type { Shown } from '@/components/resource/live-resource';
import { useZone } from '@/components/ui/preferences';
import { Loaded, LoadingState } from '@/components/ui/states';
import { useNow } from '@/components/ui/use-now';
import type { Filter } from '@/lib/api/queries';
import type { FrozenResource, SnapshotRequest } from '@/lib/api/snapshots';
import { problemPath, resourcePath, resourcesPath, withQuery } from '@/lib/dashboard/links';
import { formatTime } from '@/lib/model/time';
import { withLinkedEvidence } from '@/lib/share/evidence-against';
import { reportOfView, wholeProblemIn } from '@/lib/share/report';
import type { ResourceReport, ViewReport } from '@/lib/share/report';
import { pinnedView } from '@/lib/share/report-scene';
import { rangeText } from '@/lib/timeline/clock';
import { objectQueryAt } from '@/lib/timeline/cursor';
import { formatView } from '@/lib/timeline/view';
import type { View } from '@/lib/timeline/view';
import { FreezeForm } from './freeze-form';
import { SharePanel } from './share-panel';
import ShareSnapshot from './share-snapshot';

const MOST_RESOURCES_IN_FILE = 10;

type Freeze = (view: string) => ReactNode;

async function fetchContent(client: QueryClient, id: string): Promise<FrozenResource> {
  const [resource, timeline, { activity, total, restricted }, object] = await Promise.all([
    client.fetchQuery(resourceQuery(id)),
    client.fetchQuery(timelineQuery(id)),
    client.fetchQuery(activityQuery(id)),
    client.fetchQuery(objectQuery(id)),
  ]);
  const activityLeftOut = { cut: total - activity.length, restricted };
  return { resource, timeline, activity, activityLeftOut, object };
}

function ShareResource({
  shown,
  wanted,
  freeze,
}: {
  shown: Shown;
  wanted: View;
  freeze: Freeze;
}): ReactNode {
  const client = useQueryClient();
  const zone = useZone();
  const { id } = shown.resource;
  const timeline = { ...shown.timeline, now: formatTime(shown.now) };
  const content = withLinkedEvidence({ ...shown, timeline }, wanted);
  const view = pinnedView(content, wanted);
  const query = formatView(view);
  const report: ResourceReport = { type: 'resource', takenAt: shown.now, note: '', content, view };

  async function complete(): Promise<ResourceReport> {
    const object = await client.fetchQuery(
      objectQuery(id, objectQueryAt(timeline.revisions, view)),
    );
    return { ...report, content: { ...content, object } };
  }

  return (
    <SharePanel
      report={report}
      path={`${resourcePath(id)}?${query}`}
      picturePath={`${resourcePath(id)}/preview.png?${query}`}
      promise={`Opens the live page at ${rangeText(view.range, zone)}.`}
      complete={complete}
    >
      {freeze(query)}
    </SharePanel>
  );
}

/** The page itself, with its sorting, if it shows this filter. */
function usePathOfView(filter: Filter): string {
  const pathname = usePathname();
  const search = useSearchParams();
  const isShown = Object.entries(filter).every(([name, value]) => {
    return value === undefined || search.get(name) === String(value);
  });
  if (filter.problem && pathname === problemPath(filter.problem))
    return withQuery(pathname, Object.fromEntries(search));
  return isShown ? withQuery(pathname, Object.fromEntries(search)) : resourcesPath(filter);
}

function ShareView({ filter, freeze }: { filter: Filter; freeze: Freeze }): ReactNode {
  const client = useQueryClient();
  const inbox = useInbox(filter);
  const list = useResources({ ...filter, limit: MOST_RESOURCES_IN_FILE });
  const problem = wholeProblemIn(filter);
  const detail = useQuery({ ...problemQuery(problem ?? ''), enabled: problem !== undefined });
  const sources = useSources().data ?? [];
  const now = useNow();
  const path = usePathOfView(filter);
  const leftOut = useSession().data?.unverified.map(({ cluster }) => cluster) ?? [];

  function panel(report: ViewReport, ids: string[]): ReactNode {
    const complete = async (): Promise<ViewReport> => {
      return { ...report, worst: await Promise.all(ids.map((id) => fetchContent(client, id))) };
    };
    return (
      <SharePanel
        report={report}
        path={path}
        picturePath={withQuery('/resources/preview.png', filter)}
        promise={
          path.startsWith('/p/')
            ? 'Opens this page, which stays after the repair.'
            : 'Opens the live view, which changes as things are repaired.'
        }
        complete={complete}
      >
        {freeze(path.split('?')[1] ?? '')}
      </SharePanel>
    );
  }

  if (detail.isLoading) return <LoadingState />;
  return (
    <Loaded query={inbox}>
      {(answer) => (
        <Loaded query={list}>
          {({ resources, total }) =>
            panel(
              reportOfView(
                { filter, inbox: answer, total, sources, leftOut, diagnosis: detail.data },
                now,
              ),
              resources.map(({ id }) => id),
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}

export default function ShareLive({
  subject,
  view,
}: Pick<SnapshotRequest, 'subject'> & { view: View }): ReactNode {
  const freezing = useCreateSnapshot();
  if (freezing.data) return <ShareSnapshot snapshot={freezing.data} isNew />;
  const freeze: Freeze = (query) => (
    <FreezeForm
      isPending={freezing.isPending}
      error={freezing.error}
      onFreeze={(note) => freezing.mutate({ subject, note, view: query })}
    />
  );
  if (subject.type === 'view') return <ShareView filter={subject.filter} freeze={freeze} />;
  return (
    <LiveResource id={subject.id} view={view}>
      {(shown) => <ShareResource shown={shown} wanted={view} freeze={freeze} />}
    </LiveResource>
  );
}
