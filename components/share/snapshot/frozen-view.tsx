import Link from 'next/link';
import type { ReactNode } from 'react';
import { useInbox } from '@/components/api/queries';
import { Story } from '@/components/problem/story';
import { Tree } from '@/components/problem/tree';
import { HeadlineBadge } from '@/components/resource/headline';
import { shownFrozen } from '@/components/resource/live-resource';
import { ResourceBody } from '@/components/resource/resource-body';
import { UnlinkedViewProvider } from '@/components/resource/view-context';
import { Badge } from '@/components/ui/badge';
import { Fold } from '@/components/ui/fold';
import { PageHeader, Panel } from '@/components/ui/panel';
import { Loaded } from '@/components/ui/states';
import { Moment, Timestamp } from '@/components/ui/time';
import type { Inbox, Problem } from '@/lib/api/overview';
import type { StoredResource } from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { MOST_ROWS } from '@/lib/dashboard/browse-view';
import { problemPath, resourcesPath } from '@/lib/dashboard/links';
import { nameOf } from '@/lib/share/headline';
import {
  affectedBy,
  headlineOfProblem,
  standaloneTitle,
  subjectOf,
  wholeProblemIn,
} from '@/lib/share/report';
import type { ViewReport } from '@/lib/share/report';
import { certaintyOf, openGap } from '@/lib/share/freshness';
import { developmentsSince, problemsSince } from '@/lib/share/since-then';
import type { Development } from '@/lib/share/since-then';
import { counted, formatCount } from '@/lib/text/wording';
import { Developments, SnapshotBanner } from './snapshot-banner';

function firstDevelopment(
  { resource }: FrozenResource,
  current: StoredResource[],
): Development | undefined {
  return developmentsSince(
    resource,
    current.find(({ id }) => id === resource.id),
  )[0];
}

const MOST_NEW = 10;

function SinceThen({ report, now }: { report: ViewReport; now: Inbox }): ReactNode {
  const { problems, problemCount } = report;
  const { closed, open, worse } = problemsSince(problems, now);
  const untold = problemCount - closed.length - open.length;
  // If the snapshot's list was cut short, a problem that it lacks may not be new.
  const label = problems.length < problemCount ? 'Open now' : 'New';
  return (
    <div className="grid grid-cols-1 gap-1">
      <p>
        {problemCount > 0 &&
          `Of ${counted(problemCount, 'problem')}, ${formatCount(closed.length)} closed${now.muted > 0 ? ' or muted' : ''} and ${formatCount(open.length)} still open. `}
        {untold > 0 &&
          `The other ${formatCount(untold)} could not be compared, as the list is too long. `}
        {worse.length === 0 && 'No new problem has been found.'}
      </p>
      {worse.slice(0, MOST_NEW).map((problem) => (
        <p key={problem.id} className="flex items-start gap-2">
          <Badge colour="bad">
            {problems.some(({ id }) => id === problem.id) ? 'Spread' : label}
          </Badge>
          <span className="min-w-0 wrap-anywhere">
            <Link className="link" href={problemPath(problem.id)}>
              {problem.title}
            </Link>{' '}
            <span className="text-xs text-faint">{affectedBy(problem)}</span>
          </span>
        </p>
      ))}
      {worse.length > MOST_NEW && (
        <p className="text-faint">and {formatCount(worse.length - MOST_NEW)} more</p>
      )}
    </div>
  );
}

function ProblemSinceThen({ then, now }: { then: Problem; now: Problem | undefined }): ReactNode {
  if (!now) return 'Crosscheck no longer has the history of this problem.';
  if (!now.closed) {
    const size =
      now.count === then.count ? 'the same number of resources' : counted(now.count, 'resource');
    return `It is still open, and affects ${size}.`;
  }
  return (
    <>
      {now.closed.resolution === 'fixed' ? 'It was fixed at' : 'It has not been observed since'}{' '}
      <Timestamp at={now.closed.at} />.
    </>
  );
}

function Problems({ report, now }: { report: ViewReport; now?: Inbox }): ReactNode {
  const { problems, problemCount, takenAt, freshness } = report;
  const closed = new Set(now && problemsSince(problems, now).closed);
  const note =
    problems.length < problemCount
      ? `the worst ${problems.length} of ${formatCount(problemCount)}`
      : problemCount;
  return (
    <Panel title="Problems at the time" note={note}>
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
              <p className="font-medium">
                {problem.title} {closed.has(problem) && <Badge>No longer listed</Badge>}
              </p>
              <p className="text-xs text-faint sm:col-start-2">
                {affectedBy(problem)} · since{' '}
                {certaintyOf(problem.since, freshness) === 'unknown' ? (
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
  const inbox = useInbox({ ...report.filter, limit: MOST_ROWS });
  const { filter, diagnosis, takenAt } = report;
  const [problem] = wholeProblemIn(filter) ? report.problems : [];
  const mark = problem && headlineOfProblem(problem);
  const kept =
    frozen.length < total ? `the worst ${frozen.length} of ${formatCount(total)}` : total;
  return (
    <>
      <PageHeader title={problem ? standaloneTitle(problem) : subjectOf(report)} actions={actions}>
        {mark && (
          <>
            <Badge colour={mark.tone} className="mr-1">
              {mark.label}
            </Badge>{' '}
            {subjectOf(report)}
          </>
        )}
      </PageHeader>
      <div className="grid grid-cols-1 gap-4">
        <SnapshotBanner
          snapshot={snapshot}
          livePath={problem ? problemPath(problem.id) : resourcesPath(filter)}
        >
          <Loaded query={inbox} rows={1}>
            {(now) =>
              problem ? (
                <ProblemSinceThen then={problem} now={now.problems[0]} />
              ) : (
                <SinceThen report={report} now={now} />
              )
            }
          </Loaded>
        </SnapshotBanner>
        {diagnosis ? (
          <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
            <Tree tree={diagnosis.tree} isClosed={!!problem?.closed} note="when it was frozen" />
            <Story diagnosis={diagnosis} now={takenAt} />
          </div>
        ) : (
          <Problems report={report} now={inbox.data} />
        )}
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
