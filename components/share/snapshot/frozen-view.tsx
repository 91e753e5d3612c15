import type { ReactNode } from 'react';
import { Fold } from '@/components/resource/fold';
import { HeadlineBadge } from '@/components/resource/headline';
import { Moment } from '@/components/resource/moment';
import { ResourceBody } from '@/components/resource/resource-body';
import { shownFrozen } from '@/components/resource/shown';
import { UnlinkedViewProvider } from '@/components/resource/view-context';
import { Badge } from '@/components/ui/badge';
import { PageHeader } from '@/components/ui/page-header';
import { Panel } from '@/components/ui/panel';
import type { StoredResource } from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { resourcesPath } from '@/lib/dashboard/links';
import { nameOf } from '@/lib/share/headline';
import { affectedBy, headlineOfProblem, subjectOf } from '@/lib/share/report';
import type { ViewReport } from '@/lib/share/report';
import { certaintyOf, openGap } from '@/lib/share/sight';
import { developmentsSince } from '@/lib/share/since-then';
import type { Development } from '@/lib/share/since-then';
import { counted, formatCount } from '@/lib/text/wording';
import { Developments } from './developments';
import { SnapshotBanner } from './snapshot-banner';

function firstDevelopment(
  { resource }: FrozenResource,
  current: StoredResource[],
): Development | undefined {
  return developmentsSince(
    resource,
    current.find(({ id }) => id === resource.id),
  )[0];
}

function Problems({ problems, takenAt, sights }: ViewReport): ReactNode {
  return (
    <Panel title="Problems at the time" note={problems.length}>
      {problems.length === 0 && <p className="px-4 py-3 text-muted">There were none.</p>}
      <ul className="divide-y">
        {problems.map((problem) => {
          const { tone, label } = headlineOfProblem(problem);
          return (
            <li
              key={problem.id}
              className="grid grid-cols-1 justify-items-start gap-x-3 px-4 py-2 wrap-anywhere sm:grid-cols-[6rem_minmax(0,1fr)]"
            >
              <Badge colour={tone}>{label}</Badge>
              <p className="font-medium">{problem.title}</p>
              <p className="text-xs text-faint sm:col-start-2">
                {affectedBy(problem)} · since{' '}
                {certaintyOf(problem.since, sights) === 'unknown' ? (
                  'an unknown time'
                ) : (
                  <Moment at={problem.since} now={takenAt} />
                )}
              </p>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

function Member({
  content,
  current,
}: {
  content: FrozenResource;
  current: StoredResource[];
}): ReactNode {
  const { resource } = content;
  const development = firstDevelopment(content, current);
  const summary = (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      <span className="min-w-0 font-medium">{nameOf(resource)}</span>
      <span className="mr-auto text-faint">{resource.cluster}</span>
      <HeadlineBadge
        resource={resource}
        now={Date.parse(content.timeline.now)}
        isStale={!!openGap(content.timeline)}
      />
      <Badge colour={development?.tone}>
        Since then: {development?.label.toLowerCase() ?? 'same'}
      </Badge>
    </span>
  );
  return (
    <Fold className="px-4 py-1" summary={summary}>
      <div className="grid grid-cols-1 gap-3">
        <Developments frozen={resource} current={current} />
        <UnlinkedViewProvider>
          <ResourceBody shown={shownFrozen(content)} />
        </UnlinkedViewProvider>
      </div>
    </Fold>
  );
}

interface Props {
  snapshot: Snapshot;
  report: ViewReport;
  actions: ReactNode;
}

export function FrozenView({ snapshot, report, actions }: Props): ReactNode {
  const { frozen, current, total } = snapshot;
  const changed = frozen.filter((content) => firstDevelopment(content, current)).length;
  const kept =
    frozen.length < total ? `the worst ${frozen.length} of ${formatCount(total)}` : total;
  return (
    <>
      <PageHeader title={subjectOf(report)} actions={actions} />
      <div className="grid grid-cols-1 gap-4">
        <SnapshotBanner snapshot={snapshot} livePath={resourcesPath(report.filter)}>
          {changed || 'None'} of the {counted(frozen.length, 'resource')} below{' '}
          {changed <= 1 ? 'has' : 'have'} changed.
        </SnapshotBanner>
        <Problems {...report} />
        <Panel title="Resources at the time" note={kept}>
          <div className="divide-y">
            {frozen.map((content) => (
              <Member key={content.resource.id} content={content} current={current} />
            ))}
          </div>
        </Panel>
      </div>
    </>
  );
}
