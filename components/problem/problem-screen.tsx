'use client';

import { BellOff, EyeOff } from 'lucide-react';
import Link from 'next/link';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { useIsStale, usePresent, useProblem } from '@/components/api/queries';
import { Callout } from '@/components/resource/callout';
import { Proof } from '@/components/resource/finding';
import { Moment } from '@/components/resource/moment';
import { NextStep } from '@/components/resource/steps';
import type { PageAxis } from '@/components/resource/use-axis';
import { useAxis } from '@/components/resource/use-axis';
import { ViewProvider } from '@/components/resource/view-context';
import { ExportLink, ShareButton } from '@/components/share/share-button';
import { TimelinePanel } from '@/components/timeline/timeline-panel';
import { Loaded } from '@/components/ui/loaded';
import { Panel } from '@/components/ui/panel';
import { InlineError, LoadingState } from '@/components/ui/states';
import type { ProblemDetail } from '@/lib/api/problem';
import { MUTES_PATH, resourcePath, resourcesPath } from '@/lib/dashboard/links';
import { formatDuration } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { naming } from '@/lib/problems/group';
import { labelOf } from '@/lib/problems/tree';
import { counted, formatCount, listed, ruleLabel } from '@/lib/text/wording';
import { gistOf } from '@/lib/timeline/gist';
import { MuteProblemButton } from './mute-problem';
import { ProblemBadge } from './problem-badge';
import { Story } from './story';
import { Tree } from './tree';
import { useProblemChart } from './use-problem-chart';

interface Props {
  problem: ProblemDetail;
  now: Time;
}

function Lasting({ problem: { since, closed }, now }: Props): ReactNode {
  const length = (closed ? Date.parse(closed.at) : now) - Date.parse(since);
  if (!closed && length <= 0) return 'Since an unknown time';
  return (
    <>
      {closed ? 'Lasted' : 'For'} {formatDuration(length)}, {closed ? 'from' : 'since'}{' '}
      <Moment at={since} now={now} />
      {closed && (
        <>
          {' '}
          to <Moment at={closed.at} now={now} />
        </>
      )}
    </>
  );
}

function Header({ problem, now }: Props): ReactNode {
  const { id, title, count, total, closed, mutedBy, resources } = problem;
  const clusters = [...new Set(resources.map(({ cluster }) => cluster))].sort();
  const [first] = resources;
  const filter = { problem: id };
  return (
    <header className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 gap-y-1.5">
      <p className="flex items-center gap-2 text-muted">
        <ProblemBadge problem={problem} />
        <span className="max-sm:hidden">Problem in {listed(clusters)}</span>
      </p>
      <div className="flex items-center gap-2">
        {!closed && !mutedBy && <MuteProblemButton problem={problem} />}
        <ExportLink filter={filter} />
        <ShareButton subject={{ type: 'view', filter }} />
      </div>
      <h1 className="col-span-2 text-lg font-semibold tracking-tight wrap-anywhere sm:text-xl">
        {first && count === 1 ? naming(labelOf(first), title) : title}
      </h1>
      <p className="col-span-2 text-muted wrap-anywhere">
        <Lasting problem={problem} now={now} />. It {closed ? 'affected' : 'affects'}{' '}
        <Link className="link" href={resourcesPath({ ...filter, deleted: closed && true })}>
          {first && total === 1 ? labelOf(first) : counted(count, 'resource')}
        </Link>
        <span className="sm:hidden"> in {listed(clusters)}</span>
        {total > count && `, and no longer ${formatCount(total - count)} more`}.
      </p>
    </header>
  );
}

function Diagnosis({ problem, axis }: { problem: ProblemDetail; axis: PageAxis }): ReactNode {
  const { finding, latestError, closed } = problem;
  const [first] = problem.resources;
  if (!first) return null;
  return (
    <Panel title="Evidence" note={finding ? ruleLabel(finding.rule) : 'Honest failure'}>
      <div className="@container grid grid-cols-1 gap-2 px-4 py-3">
        <p className="wrap-anywhere">
          <Link className="link font-medium" href={resourcePath(first.id)}>
            {labelOf(first)}
          </Link>
          <span className="block text-muted">{finding?.summary ?? first.summary}</span>
        </p>
        {finding && <Proof finding={finding} axis={axis} />}
        {finding && !closed && <NextStep rule={finding.rule} />}
        {!finding && (
          <p className="text-xs text-muted wrap-anywhere">
            {latestError ? (
              <>
                Its latest error, at <Moment at={latestError.lastAt} now={axis.now} />:
                <span className="mt-1 block font-mono text-ink">{gistOf(latestError)}</span>
              </>
            ) : (
              'No error about it was seen in the logs and Events that you may read.'
            )}
          </p>
        )}
      </div>
    </Panel>
  );
}

function Body({ problem }: { problem: ProblemDetail }): ReactNode {
  const { closed, mutedBy, resources, total } = problem;
  const [first] = resources;
  const now = usePresent({ source: first?.source });
  const isStale = useIsStale(first?.source);
  const { chart, timeline, drawn, error } = useProblemChart(problem);
  const [from, to] = [Date.parse(problem.since), closed ? Date.parse(closed.at) : Infinity];
  const incident = useMemo(() => ({ from, to }), [from, to]);
  const axis = useAxis(chart, { resource: { deletedAt: null }, timeline, now }, incident);
  return (
    <div className="grid grid-cols-1 gap-3">
      <Header problem={problem} now={now} />
      {isStale && !closed && (
        <Callout icon={EyeOff} isWarning>
          Crosscheck cannot see {first?.cluster} at present, so this may be out of date.
        </Callout>
      )}
      {mutedBy && (
        <Callout icon={BellOff}>
          <Link className="link" href={MUTES_PATH}>
            Muted
          </Link>
          : {mutedBy.reason}
        </Callout>
      )}
      <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        <Tree problem={problem} />
        <Story problem={problem} axis={axis} />
      </div>
      <InlineError error={error} />
      {drawn === 0 && !error && <LoadingState />}
      {drawn > 0 && (
        <TimelinePanel
          plots={[{ id: problem.id, cluster: 'the whole problem', chart }]}
          axis={axis}
          caveat={total > drawn ? `${drawn} of ${formatCount(total)} resources` : undefined}
        />
      )}
      <Diagnosis problem={problem} axis={axis} />
    </div>
  );
}

export function ProblemScreen({ id }: { id: string }): ReactNode {
  return (
    <ViewProvider key={id}>
      <Loaded query={useProblem(id)} rows={6}>
        {(problem) => <Body problem={problem} />}
      </Loaded>
    </ViewProvider>
  );
}
