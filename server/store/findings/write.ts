// The engine decides when a finding opens, changes and closes. This applies that to the table
// `findings`, and marks those that are muted.
import type { Mute } from '@/lib/api/mutes';
import { muteOfFinding } from '@/lib/model/mutes';
import type { Time } from '@/lib/model/time';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Finding } from '@/lib/model/verdict';
import type { ClosedFinding, FindingPeriod, ResourceChange } from '@/server/engine/batch';
import type { FindingRow, TroubleRow } from '../database/tables';
import { keyable } from '../database/text';
import { findingOfRow } from '../resources/rows';
import type { Writing } from '../sources/locks';

type NewRow = Omit<FindingRow, 'id' | 'resource_id' | 'place_id'>;

/** What one change does to a resource's rows in `findings`. */
export interface FindingRows {
  added: NewRow[];
  updated: FindingRow[];
  /** Those that are open afterwards, and not muted. */
  unmuted: Finding[];
  /** All that are open afterwards. */
  open: { finding: Finding; mute?: Mute }[];
}

function openRow(finding: Finding, openedAt: Time, muteId: string | null): NewRow {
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

/** The times come from several clocks, so they are kept from running backwards. */
function closedRow<Row extends NewRow>(
  row: Row,
  closed: Pick<ClosedFinding, 'at' | 'resolution'>,
): Row {
  const at = Math.max(closed.at, row.since);
  const times = { opened_at: Math.min(row.opened_at, at), closed_at: at, changed_at: at };
  return { ...row, ...times, resolution: closed.resolution };
}

/** A symptom is part of the problem of the finding that explains it. */
function problemOf(troubles: TroubleRow[], finding: Finding): string | undefined {
  const { causedBy } = finding;
  const isItsOwn = ({ key }: TroubleRow): boolean =>
    causedBy ? key.startsWith(`${causedBy} `) : key === keyable(findingKey(finding));
  return troubles.find(isItsOwn)?.problem ?? undefined;
}

/** `stored` are the findings that were open. `restored` are those of an export, with their times. */
export function findingRows(
  tx: Writing,
  change: ResourceChange,
  stored: FindingRow[],
  troubles: TroubleRow[],
  restored: FindingPeriod[] = [],
): FindingRows {
  const rows: FindingRows = { added: [], updated: [], unmuted: [], open: [] };
  const open = new Map(stored.map((row) => [findingKey(findingOfRow(row)), row]));
  for (const closed of change.closed) {
    const row = open.get(findingKey(closed));
    if (row) rows.updated.push(closedRow(row, closed));
    open.delete(findingKey(closed));
  }
  const openedAt = new Map<string, Time>();
  for (const { finding, openedAt: at, closed } of restored) {
    if (closed) rows.added.push(closedRow(openRow(finding, at, null), closed));
    else openedAt.set(findingKey(finding), at);
  }

  // Those that were not sent again are included, because the mutes may have changed.
  const findings = [...[...open.values()].map(findingOfRow), ...(change.verdict?.findings ?? [])];
  const resource = { cluster: tx.source.cluster, ...change.key };
  for (const [key, finding] of new Map(findings.map((each) => [findingKey(each), each]))) {
    const row = open.get(key);
    const problem = problemOf(troubles, finding);
    const mute = muteOfFinding(tx.mutes, { problem, ...resource }, finding, Date.now());
    const muteId = mute?.id ?? null;
    rows.open.push({ finding, mute });
    if (muteId === null) rows.unmuted.push(finding);
    const next = openRow(finding, row?.opened_at ?? openedAt.get(key) ?? tx.at, muteId);
    if (!row) rows.added.push(next);
    else if (row.finding !== next.finding || row.mute_id !== muteId) {
      rows.updated.push({ ...row, ...next });
    }
  }
  return rows;
}
