import { useQueries } from '@tanstack/react-query';
import { useMemo } from 'react';
import { controllerQuery, timelineQuery } from '@/components/api/queries';
import type { ControllerDetail } from '@/lib/api/overview';
import type { ProblemDetail, ProblemMember } from '@/lib/api/problem';
import type { Timeline } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { problemChart } from '@/lib/problems/chart';
import type { Chart } from '@/lib/timeline/chart';

const MOST_LANES = 6;
const MOST_CONTROLLERS = 3;

/** Takes the kinds in turn, so that a thousand members do not crowd out their pool. */
function sample(members: ProblemMember[]): ProblemMember[] {
  const kinds = [...groupBy(members, ({ kind, cluster }) => `${cluster} ${kind}`).values()];
  const inTurn = Array.from({ length: MOST_LANES }, (_, turn) =>
    kinds.flatMap((all) => all[turn] ?? []),
  );
  const chosen = new Set(inTurn.flat().slice(0, MOST_LANES));
  return members.filter((member) => chosen.has(member));
}

function answersOf<Answer>(results: { data?: Answer; error: Error | null }[]): {
  answers: (Answer | undefined)[];
  error: Error | null;
} {
  return {
    answers: results.map(({ data }) => data),
    error: results.find(({ error }) => error)?.error ?? null,
  };
}

interface ProblemChart {
  chart: Chart;
  /** The timeline of the resource that is nearest to the cause. */
  timeline: Pick<Timeline, 'revisions'>;
  /** How many resources have a lane. */
  drawn: number;
  error: Error | null;
}

export function useProblemChart({ resources, changes, controllers }: ProblemDetail): ProblemChart {
  const members = useMemo(() => sample(resources), [resources]);
  const timelines = useQueries({
    queries: members.map(({ id }) => timelineQuery(id)),
    combine: answersOf<Timeline>,
  });
  const details = useQueries({
    queries: controllers.slice(0, MOST_CONTROLLERS).map(({ id }) => controllerQuery(id)),
    combine: answersOf<ControllerDetail>,
  });
  return useMemo(() => {
    const histories = members.flatMap((member, index) => {
      const timeline = timelines.answers[index];
      return timeline ? [{ member, timeline }] : [];
    });
    return {
      chart: problemChart(
        histories,
        changes,
        details.answers.flatMap((one) => one ?? []),
      ),
      timeline: histories[0]?.timeline ?? { revisions: [] },
      drawn: histories.length,
      error: timelines.error ?? details.error,
    };
  }, [members, timelines, details, changes]);
}
