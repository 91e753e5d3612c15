import { useQuery } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import { lazy, Suspense, useMemo } from 'react';
import type { ReactNode } from 'react';
import { activityQuery, timelineQuery } from '@/components/api/queries';
import { TimelinePanel } from '@/components/timeline/timeline-panel';
import { OutsideLinks } from '@/components/ui/outside-links';
import { Callout } from '@/components/ui/states';
import { Moment } from '@/components/ui/time';
import { withLinkedEvidence } from '@/lib/share/evidence-against';
import { openGap } from '@/lib/share/freshness';
import { buildChart } from '@/lib/timeline/chart';
import type { Chart } from '@/lib/timeline/chart';
import { ClosedFindings } from './closed-findings';
import { Inspector } from './inspector/inspector';
import type { Shown } from './live-resource';
import { OtherLives, Twins } from './other-selves';
import { Relations } from './relations';
import { useAxis } from './use-axis';
import { Verdict } from './verdict';
import { useResourceView } from './view-context';

function useTwinChart(id: string | undefined, namespace: string | null): Chart | undefined {
  const enabled = id !== undefined;
  const { data: timeline } = useQuery({ ...timelineQuery(id ?? ''), enabled });
  const { data: list } = useQuery({ ...activityQuery(id ?? ''), enabled });
  return useMemo(
    () => timeline && buildChart(timeline, list?.activity ?? [], namespace),
    [timeline, list, namespace],
  );
}

const Comparison = lazy(() => import('./comparison'));

export function ResourceBody({ shown }: { shown: Shown }): ReactNode {
  const { resource, timeline, activity, now, isFrozen } = shown;
  const { namespace } = resource;
  const { view } = useResourceView();
  const chart = useMemo(
    () => buildChart(timeline, activity, namespace),
    [timeline, activity, namespace],
  );
  const { evidence } = view;
  const linked = useMemo(() => withLinkedEvidence(shown, { evidence }), [shown, evidence]);
  const axis = useAxis(chart, shown);

  const gap = openGap(timeline);

  // A snapshot does not hold the twin, and a live one beside it would mislead.
  const twins = (isFrozen ? [] : resource.twins).filter(
    ({ id, deletedAt }) => !deletedAt || id === view.compare,
  );
  const twin = twins.find(({ id }) => id === view.compare);
  const twinChart = useTwinChart(twin?.id, namespace);
  const plots = [
    { ...resource, chart },
    ...(twin && twinChart ? [{ ...twin, chart: twinChart }] : []),
  ];
  return (
    <div className="grid grid-cols-1 gap-4">
      <OtherLives resource={resource} now={now} />
      {gap && !resource.deletedAt && (
        <Callout icon={EyeOff} isWarning>
          <strong className="font-semibold">
            Not observed since <Moment at={gap.from} now={now} />
          </strong>
          {` (${gap.why}), so this is its last known state.`}
        </Callout>
      )}
      <Verdict shown={linked} axis={axis} />
      <ClosedFindings findings={linked.timeline.findings} axis={axis} isFrozen={isFrozen} />
      {twin ? (
        <Suspense>
          <Comparison resource={{ ...resource, twins }} twin={twin} now={now} />
        </Suspense>
      ) : (
        <Twins twins={twins} />
      )}
      <TimelinePanel plots={plots} axis={axis} />
      <OutsideLinks
        type="resource"
        subject={resource}
        range={axis.range}
        label="Open this time range in"
      />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <Inspector shown={shown} chart={chart} axis={axis} />
        <Relations resource={resource} isStale={!!gap} />
      </div>
    </div>
  );
}
