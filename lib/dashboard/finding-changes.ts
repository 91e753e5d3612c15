import type { FindingRecord } from '@/lib/api/resource';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

export interface FindingChange {
  id: string;
  type: 'opened' | 'fixed' | 'unobserved';
  at: Time;
  /** Findings with one cause that changed in the same minute. */
  findings: [FindingRecord, ...FindingRecord[]];
}

function changesOf(finding: FindingRecord): FindingChange[] {
  const { resource, rule, target, openedAt, closedAt, resolution } = finding;
  const change = (type: FindingChange['type'], time: string): FindingChange => {
    const at = Date.parse(time);
    const subject = finding.cause
      ? [resource.cluster, finding.cause.key, Math.floor(at / MINUTE)]
      : [resource.id, target, at];
    return { id: [type, rule, ...subject].join(' '), type, at, findings: [finding] };
  };
  const opening = change('opened', openedAt);
  return closedAt ? [change(resolution ?? 'fixed', closedAt), opening] : [opening];
}

/** Each opening and closing in a range, latest first. */
export function findingChanges(
  findings: FindingRecord[],
  { from = -Infinity, to = Infinity }: { from?: Time; to?: Time },
): FindingChange[] {
  const all = findings.flatMap(changesOf).filter(({ at }) => at >= from && at <= to);
  const grouped = new Map<string, FindingChange>();
  for (const change of all.sort((a, b) => b.at - a.at)) {
    const group = grouped.get(change.id);
    if (group) group.findings.push(...change.findings);
    else grouped.set(change.id, change);
  }
  return [...grouped.values()];
}
