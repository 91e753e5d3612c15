import type { KindSummary } from '@/lib/api/overview';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { REPORTED_STATES } from '@/lib/model/verdict';

export type Tally = Pick<KindSummary, 'total' | 'counts' | 'withFindings' | 'history'>;

export interface KindTally extends Tally, GroupKind {
  id: string;
  /** In some cluster it cannot be read, so its counts may be short. */
  unreadable: boolean;
}

export function isUnreadable({ state }: Pick<KindSummary, 'state'>): boolean {
  return state === 'forbidden' || state === 'failing';
}

export function sumTallies(tallies: Tally[]): Tally {
  const sum = (pick: (tally: Tally) => number | undefined): number =>
    tallies.reduce((total, tally) => total + (pick(tally) ?? 0), 0);
  const counts = REPORTED_STATES.map((state) => [state, sum((tally) => tally.counts[state])]);
  const hours = Math.max(0, ...tallies.map(({ history }) => history.length));
  return {
    total: sum(({ total }) => total),
    withFindings: sum(({ withFindings }) => withFindings),
    counts: Object.fromEntries(counts) as Tally['counts'],
    history: Array.from({ length: hours }, (_, hour) => sum(({ history }) => history[hour])),
  };
}

export function needsAttention({ withFindings, counts, unreadable }: KindTally): boolean {
  return withFindings > 0 || counts.failed > 0 || unreadable;
}

/** One entry, across clusters, for each kind that has resources or might have, by name. */
export function tallyKinds(summaries: KindSummary[]): KindTally[] {
  const byKind = new Map<string, [KindSummary, ...KindSummary[]]>();
  for (const summary of summaries) {
    if (summary.total === 0 && !(summary.selected && isUnreadable(summary))) continue;
    byKind.set(kindName(summary), [summary, ...(byKind.get(kindName(summary)) ?? [])]);
  }
  const tallies = [...byKind].map(([id, same]) => {
    const { group, kind } = same[0];
    return { id, group, kind, unreadable: same.some(isUnreadable), ...sumTallies(same) };
  });
  return tallies.sort((a, b) => a.id.localeCompare(b.id, 'en'));
}
