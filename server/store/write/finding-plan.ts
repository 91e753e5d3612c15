import type { Time } from '@/lib/model/time';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Finding } from '@/lib/model/verdict';
import { muteFor } from '@/lib/model/mutes';
import type { ClosedFinding, ResourceChange } from '@/server/engine/batch';
import type { FindingRow } from '../database/tables';
import { findingOfRow } from '../rows';
import type { Writing } from './writing';

export type NewFinding = Omit<FindingRow, 'id' | 'resource_id' | 'place_id'>;

/** What one change does to a resource's findings. */
export interface FindingPlan {
  opened: NewFinding[];
  updated: FindingRow[];
  /** Those that are open afterwards, and not muted. */
  unmuted: Finding[];
}

function closedRow(row: FindingRow, at: Time, resolution: ClosedFinding['resolution']): FindingRow {
  const closedAt = Math.max(at, row.since);
  const openedAt = Math.min(row.opened_at, closedAt);
  return { ...row, opened_at: openedAt, closed_at: closedAt, changed_at: closedAt, resolution };
}

export function openRow(finding: Finding, openedAt: Time, muteId: string | null): NewFinding {
  return {
    rule: finding.rule,
    severity: SEVERITIES.indexOf(finding.severity),
    since: finding.since,
    opened_at: openedAt,
    closed_at: null,
    changed_at: openedAt,
    resolution: null,
    mute_id: muteId,
    summary: finding.summary,
    finding: JSON.stringify(finding),
  };
}

export function planFindings(
  tx: Writing,
  change: ResourceChange,
  stored: FindingRow[],
  deletedAt: Time | null,
): FindingPlan {
  const plan: FindingPlan = { opened: [], updated: [], unmuted: [] };
  if (stored.length === 0 && !change.verdict?.findings.length) return plan;

  const open = new Map(stored.map((row) => [findingKey(findingOfRow(row)), row]));
  for (const closed of change.closed) {
    const row = open.get(findingKey(closed));
    if (row) plan.updated.push(closedRow(row, closed.at, closed.resolution));
    open.delete(findingKey(closed));
  }

  const current =
    deletedAt === null ? (change.verdict?.findings ?? [...open.values()].map(findingOfRow)) : [];
  const resource = { cluster: tx.source.cluster, ...change.key };
  for (const [key, sent] of new Map(current.map((finding) => [findingKey(finding), finding]))) {
    const row = open.get(key);
    open.delete(key);
    const finding = row && row.since < sent.since ? { ...sent, since: row.since } : sent;
    const muteId = muteFor(tx.mutes, resource, finding.rule, Date.now())?.id ?? null;
    if (muteId === null) plan.unmuted.push(finding);
    const next = openRow(finding, row?.opened_at ?? tx.at, muteId);
    if (!row) plan.opened.push(next);
    else if (row.finding !== next.finding || row.mute_id !== muteId) {
      plan.updated.push({ ...row, ...next });
    }
  }

  for (const row of open.values()) {
    plan.updated.push(
      closedRow(row, deletedAt ?? tx.at, deletedAt === null ? 'fixed' : 'unobserved'),
    );
  }
  return plan;
}
