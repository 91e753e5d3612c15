'use client';

import { useQuery } from '@tanstack/react-query';
import { BellOff, EyeOff } from 'lucide-react';
import Link from 'next/link';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import {
  problemQuery,
  useIsStale,
  usePresent,
  useSession,
  useSource,
} from '@/components/api/queries';
import { MuteForm } from '@/components/mutes/mute-form';
import type { MuteReach } from '@/components/mutes/mute-form';
import { NextStep, Proof } from '@/components/resource/finding';
import { useAxis } from '@/components/resource/use-axis';
import type { PageAxis } from '@/components/resource/use-axis';
import { ViewProvider } from '@/components/resource/view-context';
import { ExportLink, ShareButton } from '@/components/share/share-button';
import { TimelinePanel } from '@/components/timeline/timeline-panel';
import { Button, buttonClass } from '@/components/ui/button';
import { useShowDialog } from '@/components/ui/dialog';
import { Panel } from '@/components/ui/panel';
import { Callout, InlineError, Loaded, LoadingState } from '@/components/ui/states';
import { Moment } from '@/components/ui/time';
import type { ProblemDetail } from '@/lib/api/problem';
import { MUTES_PATH, resourcePath, resourcesPath } from '@/lib/dashboard/links';
import { formatDuration } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { labelOf, spansClusters } from '@/lib/problems/tree';
import { standaloneTitle } from '@/lib/share/report';
import { counted, formatCount, listed, ruleLabel } from '@/lib/text/wording';
import { gistOf } from '@/lib/timeline/gist';
import { ProblemBadge } from './problem-badge';
import { Story } from './story';
import { Tree } from './tree';
import { useProblemChart } from './use-problem-chart';

/**
 * A signed-in reader may mute only what they can see, so their mute is limited to what all the resources
 * have in common. Without sign-in it covers the whole problem, however that grows.
 */
function reachOf({ resources, total }: ProblemDetail): MuteReach {
  const shared = (field: 'cluster' | 'group' | 'kind' | 'namespace'): string | undefined => {
    const [only, ...others] = new Set(resources.map((resource) => resource[field]));
    return others.length === 0 && total === resources.length ? (only ?? undefined) : undefined;
  };
  return {
    cluster: shared('cluster'),
    namespace: shared('namespace'),
    group: shared('group'),
    kind: shared('kind'),
  };
}

function MuteProblemButton({ problem }: { problem: ProblemDetail }): ReactNode {
  const show = useShowDialog();
  const isSignedIn = !!useSession().data?.user;
  const target = { problem: problem.id, ...(isSignedIn && reachOf(problem)) };
  const open = (): void =>
    show({
      title: 'Mute this problem',
      description:
        'It leaves the overview and sends no alerts. It is still checked, and keeps this page. If it comes back after a repair, that is a new problem.',
      content: (close) => (
        <MuteForm target={target} onDone={close}>
          <p className="line-clamp-3 rounded-md bg-sunken px-2.5 py-1.5 wrap-anywhere">
            {problem.title}
          </p>
        </MuteForm>
      ),
    });
  return (
    <Button icon={BellOff} onClick={open}>
      Mute
    </Button>
  );
}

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
  const { id, count, total, closed, mutedBy, resources } = problem;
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
      <h1 className="col-span-2 line-clamp-5 text-lg font-semibold tracking-tight wrap-anywhere sm:text-xl">
        {standaloneTitle(problem)}
      </h1>
      <p className="col-span-2 text-muted wrap-anywhere">
        <Lasting problem={problem} now={now} />. It {closed ? 'affected' : 'affects'}{' '}
        <Link className="link" href={resourcesPath({ ...filter, deleted: closed && true })}>
          {first && total === 1 ? labelOf(first) : counted(count, 'resource')}
        </Link>
        <span className="sm:hidden"> in {listed(clusters)}</span>.
        {total > count &&
          ` ${counted(total - count, 'other is', 'others are')} no longer affected.`}
      </p>
    </header>
  );
}

function Evidence({ problem, axis }: { problem: ProblemDetail; axis: PageAxis }): ReactNode {
  const { finding, latestError } = problem;
  const [first] = problem.resources;
  if (!first) return null;
  return (
    <Panel title="Evidence" note={finding ? ruleLabel(finding.rule) : 'Honest failure'}>
      <div className="@container grid grid-cols-1 gap-2 px-4 py-3">
        <p className="wrap-anywhere">
          <Link className="link font-medium" href={resourcePath(first.id)}>
            {labelOf(first)}
          </Link>
          {spansClusters(problem.tree) && <span className="text-muted"> in {first.cluster}</span>}
          <span className="block text-muted">{finding?.summary ?? first.summary}</span>
        </p>
        {finding && <Proof finding={finding} axis={axis} />}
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
  const { id, closed, mutedBy, resources, count, total, finding, tree } = problem;
  const [first] = resources;
  const now = usePresent({ source: first?.source });
  const isStale = useIsStale(first?.source);
  const source = useSource(first?.source);
  const { chart, timeline, drawn, error } = useProblemChart(problem);
  const [from, to] = [Date.parse(problem.since), closed ? Date.parse(closed.at) : Infinity];
  const incident = useMemo(() => ({ from, to }), [from, to]);
  const axis = useAxis(chart, { resource: { deletedAt: null }, timeline, now }, incident);
  const listAll = count > 1 && (
    <Link
      href={resourcesPath({ problem: id, deleted: closed && true })}
      className={buttonClass({ size: 'sm', variant: 'ghost' })}
    >
      List all {formatCount(count)}
    </Link>
  );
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
      {finding && !closed && (
        <div className="@container">
          <NextStep rule={finding.rule} />
        </div>
      )}
      <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        <Tree
          tree={tree}
          isClosed={!!closed}
          note={closed ? 'with the states that they report now' : 'down to the cause'}
          actions={listAll}
        />
        <Story diagnosis={problem} now={now} axis={axis} isCapture={source?.state === 'capture'} />
      </div>
      <InlineError error={error} />
      {drawn === 0 && !error && <LoadingState />}
      {drawn > 0 && (
        <TimelinePanel
          plots={[{ id, cluster: 'the whole problem', chart }]}
          axis={axis}
          caveat={total > drawn ? `${drawn} of ${formatCount(total)} resources` : undefined}
        />
      )}
      <Evidence problem={problem} axis={axis} />
    </div>
  );
}

export function ProblemScreen({ id }: { id: string }): ReactNode {
  return (
    <ViewProvider key={id}>
      <Loaded query={useQuery(problemQuery(id))} rows={6}>
        {(problem) => <Body problem={problem} />}
      </Loaded>
    </ViewProvider>
  );
}
