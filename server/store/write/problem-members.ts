import { kindName } from '@/lib/model/kube';
import { findingKey, SEVERITIES } from '@/lib/model/verdict';
import type { Claim, Finding } from '@/lib/model/verdict';
import type { ProblemMemberRow } from '../database/tables';
import { digest } from '../database/text';
import { compareFindings } from '../rows';
import type { ResourceDraft } from './resource-draft';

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
