import type { KindSummary } from '@/lib/api/overview';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import { SHOWN_STATES } from './shown-state';
import type { ShownState } from './shown-state';

export interface Tally extends Pick<KindSummary, 'total' | 'withFindings' | 'history'> {
  counts: Record<ShownState, number>;
  /** Resources with a contradiction in its grace period, whatever they report. */
  withPending: number;
}

export interface KindTally extends Tally, GroupKind {
  id: string;
  /** In some cluster it cannot be read, so its counts may be short. */
  unreadable: boolean;
}

export function isUnreadable({ state }: Pick<KindSummary, 'state'>): boolean {
  return state === 'forbidden' || state === 'failing';
}

function shownCounts({ counts, pending, configuration }: KindSummary): Tally['counts'] {
  const [ready, unknown] = [counts.ready - pending.ready, counts.unknown - configuration];
  return { ...counts, ready, unknown, pending: pending.ready, configuration };
}

export function sumTallies(tallies: KindSummary[]): Tally {
  const sum = (pick: (tally: KindSummary) => number | undefined): number =>
    tallies.reduce((total, tally) => total + (pick(tally) ?? 0), 0);
  const counts = SHOWN_STATES.map((state) => [state, sum((tally) => shownCounts(tally)[state])]);
  const hours = Math.max(0, ...tallies.map(({ history }) => history.length));
  return {
    total: sum(({ total }) => total),
    withFindings: sum(({ withFindings }) => withFindings),
    withPending: sum(({ pending }) => Object.values(pending).reduce((a, b) => a + b, 0)),
    counts: Object.fromEntries(counts) as Tally['counts'],
    history: Array.from({ length: hours }, (_, hour) => sum(({ history }) => history[hour])),
  };
}

export function needsAttention({ withFindings, counts, unreadable }: KindTally): boolean {
  return withFindings > 0 || counts.failed > 0 || counts.pending > 0 || unreadable;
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
