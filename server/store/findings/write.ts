// The engine decides when a finding opens, changes and closes. This applies that to the table
// `findings`, marks those that are muted, and works out which problems each resource is part of.
import { kindName } from '@/lib/model/kube';
import { muteOfFinding } from '@/lib/model/mutes';
import type { Time } from '@/lib/model/time';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Claim, Finding } from '@/lib/model/verdict';
import type { ClosedFinding, FindingPeriod, ResourceChange } from '@/server/engine/batch';
import type { FindingRow, ProblemMemberRow } from '../database/tables';
import { digest } from '../database/text';
import { compareFindings, findingOfRow } from '../resources/rows';
import type { Writing } from '../sources/locks';

const LONGEST_TITLE = 240;

type NewRow = Omit<FindingRow, 'id' | 'resource_id' | 'place_id'>;
type Member = Omit<ProblemMemberRow, 'resource_id' | 'place_id'>;

/** What one change does to a resource's rows in `findings`. */
export interface FindingRows {
  added: NewRow[];
  updated: FindingRow[];
  /** Those that are open afterwards, and not muted. */
  unmuted: Finding[];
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

/** `stored` are the findings that were open. `restored` are those of an export, with their times. */
export function findingRows(
  tx: Writing,
  change: ResourceChange,
  stored: FindingRow[],
  restored: FindingPeriod[] = [],
): FindingRows {
  const rows: FindingRows = { added: [], updated: [], unmuted: [] };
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
    const muteId = muteOfFinding(tx.mutes, resource, finding, Date.now())?.id ?? null;
    if (muteId === null) rows.unmuted.push(finding);
    const next = openRow(finding, row?.opened_at ?? openedAt.get(key) ?? tx.at, muteId);
    if (!row) rows.added.push(next);
    else if (row.finding !== next.finding || row.mute_id !== muteId) {
      rows.updated.push({ ...row, ...next });
    }
  }
  return rows;
}

function findingMember(source: string, resourceId: string, finding: Finding): Member {
  const { cause, rule, severity, since, summary } = finding;
  const identity = cause ? `cause ${cause.key}` : `finding ${resourceId} ${findingKey(finding)}`;
  return {
    problem: digest(`${source} ${identity}`),
    rule,
    severity: SEVERITIES.indexOf(severity),
    since,
    summary,
    title: cause?.title ?? summary,
  };
}

function failureMember(
  source: string,
  { key }: ResourceChange,
  failure: Claim & { since: Time },
): Member {
  const { text, reason, message, since } = failure;
  const said = `Reports ${text}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
  const line = said.replace(/\s+/g, ' ');
  const title = line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE - 1)}…` : line;
  return {
    problem: digest(`${source} failure ${JSON.stringify([kindName(key), reason, message])}`),
    rule: null,
    severity: SEVERITIES.indexOf('warning'),
    since,
    summary: title,
    title,
  };
}

/**
 * The problems that a resource is part of: one for the cause of each leading finding and, if it
 * reports a `failure` that no serious finding contradicts, one for that.
 */
export function problemMembers(
  source: string,
  change: ResourceChange,
  unmuted: Finding[],
  failure?: Claim & { since: Time },
): Member[] {
  const leading = unmuted.filter((finding) => !finding.causedBy).sort(compareFindings);
  const members = new Map<string, Member>();
  for (const finding of leading) {
    const member = findingMember(source, change.id, finding);
    if (!members.has(member.problem)) members.set(member.problem, member);
  }
  const failsHonestly = failure && leading.every(({ severity }) => severity === 'info');
  return [...members.values(), ...(failsHonestly ? [failureMember(source, change, failure)] : [])];
}
