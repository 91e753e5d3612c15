// One chart for a whole problem: a lane for each resource, and lanes for what they have in common.
import type { ControllerDetail } from '@/lib/api/overview';
import type { ClusterChange, ProblemMember } from '@/lib/api/problem';
import type { Timeline } from '@/lib/api/resource';
import type { Hue } from '@/lib/dashboard/hues';
import { buildChart } from '@/lib/timeline/chart';
import type { Chart, Lane, Occurrence } from '@/lib/timeline/chart';
import { gistOf } from '@/lib/timeline/gist';
import { byStart, union } from '@/lib/timeline/range';

export interface MemberHistory {
  member: ProblemMember;
  timeline: Timeline;
}

function moment(at: string, tone: Hue, text: string): Occurrence {
  return { from: Date.parse(at), to: Date.parse(at), tone, text, count: 1 };
}

function marks(key: string, label: string, occurrences: Occurrence[]): Lane[] {
  const lane = { shape: 'occurrences', kind: 'event', key, label } as const;
  return occurrences.length > 0 ? [{ ...lane, occurrences: occurrences.sort(byStart) }] : [];
}

function controllerLanes(
  { id, name, cluster, happenings, errors }: ControllerDetail,
  withCluster: boolean,
): Lane[] {
  const label = withCluster ? `${cluster}: ${name}` : `Controller ${name}`;
  const happened = happenings
    .filter(({ isFirst }) => !isFirst)
    .map(({ at, type, text }) => moment(at, type === 'image' ? 'neutral' : 'warn', text));
  const logged = errors.map((error) => ({
    ...moment(error.firstAt, 'bad', gistOf(error)),
    to: Date.parse(error.lastAt),
    count: error.count,
  }));
  return [
    {
      shape: 'occurrences',
      kind: 'event',
      key: id,
      label,
      occurrences: happened.sort(byStart),
      ifEmpty: 'No restart or change was seen',
    },
    ...marks(`${id} errors`, `${label} errors`, logged),
  ];
}

/** `histories` begin with the resource that is nearest to the cause. */
export function problemChart(
  histories: MemberHistory[],
  changes: ClusterChange[],
  controllers: ControllerDetail[],
): Chart {
  const withCluster = new Set(histories.map(({ member }) => member.cluster)).size > 1;
  const charts = histories.map(({ member, timeline }) => {
    // Findings from before or after belong to other problems.
    const findings = timeline.findings.filter(
      ({ since, closedAt }) =>
        Date.parse(closedAt ?? timeline.now) >= Date.parse(member.since) &&
        Date.parse(since) <= Date.parse(member.closedAt ?? timeline.now),
    );
    return { member, chart: buildChart({ ...timeline, findings }, [], null) };
  });
  const resources = charts.flatMap(({ member, chart }, index) =>
    chart.lanes.flatMap((lane): Lane[] => {
      const key = `${member.id} ${lane.key}`;
      const label = withCluster
        ? `${member.cluster}: ${member.name}`
        : `${member.kind} ${member.name}`;
      if (lane.kind === 'reported') return [{ ...lane, key, label }];
      // Many resources with one finding would only repeat its lane.
      const isNew = charts.findIndex((other) => other.member.rule === member.rule) === index;
      return lane.kind === 'finding' && isNew ? [{ ...lane, key }] : [];
    }),
  );
  const lost = charts[0]?.chart.lanes.filter(
    (lane) => lane.kind === 'reference' && lane.stretches.some(({ tone }) => tone === 'bad'),
  );
  const done = changes.filter(({ type }) => type === 'edit' || type === 'reference');
  const [beforeFirstSight] = charts
    .flatMap(({ chart }) => chart.unobserved.slice(0, 1))
    .sort((a, b) => a.to - b.to);
  return {
    lanes: [
      ...resources,
      ...(lost ?? []),
      ...marks(
        'changes',
        'Changes',
        done.map(({ at, text }) => moment(at, 'neutral', text)),
      ),
      ...controllers.flatMap((controller) => controllerLanes(controller, withCluster)),
    ],
    disagreements: union(charts.flatMap(({ chart }) => chart.disagreements)),
    unobserved: [
      ...(beforeFirstSight ? [beforeFirstSight] : []),
      ...charts.flatMap(({ chart }) => chart.unobserved.slice(1)),
    ],
  };
}
