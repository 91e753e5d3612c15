import { findingKey } from '@/lib/model/verdict';
import type { FindingPeriod } from '@/server/engine/batch';
import { findingOfRow } from '../rows';
import { openRow } from './finding-plan';
import type { FindingPlan, NewFinding } from './finding-plan';

/** Puts the closed findings of an export among the open ones, each with the times that it had. */
export function withPeriods(plan: FindingPlan, periods: FindingPeriod[]): FindingPlan {
  const open = new Map(plan.opened.map((row) => [findingKey(findingOfRow(row)), row]));
  const opened = periods.flatMap(({ finding, openedAt, closed }): NewFinding | [] => {
    if (closed) {
      const { at, resolution } = closed;
      return { ...openRow(finding, openedAt, null), closed_at: at, changed_at: at, resolution };
    }
    const row = open.get(findingKey(finding));
    open.delete(findingKey(finding));
    return row ? { ...row, opened_at: openedAt, changed_at: openedAt } : [];
  });
  return { ...plan, opened };
}
