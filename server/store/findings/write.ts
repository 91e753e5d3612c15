import { kindName } from '@/lib/model/kube';
import { muteFor } from '@/lib/model/mutes';
import type { Time } from '@/lib/model/time';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Claim, Finding } from '@/lib/model/verdict';
import type { ClosedFinding, FindingPeriod, ResourceChange } from '@/server/engine/batch';
import type { FindingRow, ProblemMemberRow } from '../database/tables';
import { digest } from '../database/text';
import type { ResourceDraft } from '../resources/draft';
import { compareFindings, findingOfRow } from '../resources/rows';
import type { Writing } from '../sources/locks';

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

type Member = Omit<ProblemMemberRow, 'resource_id' | 'place_id'>;

const LONGEST_TITLE = 240;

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

function failureTitle({ text, reason, message }: Claim): string {
  const said = `Reports ${text}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`;
  const line = said.replace(/\s+/g, ' ');
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE - 1)}…` : line;
}

function failureMember(source: string, draft: ResourceDraft): Member {
  const { claim } = draft.verdict;
  const identity = JSON.stringify([kindName(draft.change.key), claim.reason, claim.message]);
  const title = failureTitle(claim);
  return {
    problem: digest(`${source} failure ${identity}`),
    rule: null,
    severity: SEVERITIES.indexOf('warning'),
    since: claim.since ?? draft.stateSince,
    summary: title,
    title,
  };
}

/** The rows of the inbox that a resource belongs to. */
export function problemMembers(source: string, draft: ResourceDraft): ProblemMemberRow[] {
  const isWell = draft.findings.unmuted.length === 0 && draft.verdict.reported !== 'failed';
  if (isWell || draft.row.deleted_at !== null) return [];
  const leading = draft.findings.unmuted.filter((finding) => !finding.causedBy);
  const members = new Map<string, Member>();
  for (const finding of leading.sort(compareFindings)) {
    const member = findingMember(source, draft.change.id, finding);
    if (!members.has(member.problem)) members.set(member.problem, member);
  }
  const failsHonestly =
    draft.verdict.reported === 'failed' && leading.every(({ severity }) => severity === 'info');
  const all = [...members.values(), ...(failsHonestly ? [failureMember(source, draft)] : [])];
  return all.map((member) => ({ resource_id: draft.id, place_id: draft.row.place_id, ...member }));
}
