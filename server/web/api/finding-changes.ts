import type { FindingQuery } from '@/lib/api/queries';
import type { FindingChange, FindingChangeList, FindingRecord } from '@/lib/api/resource';
import { MINUTE, parseTime } from '@/lib/model/time';
import type { Reader } from '../runtime';

const MOST_LISTED = 50;
const PAGE = 1000;
const MOST_READ = 20_000;

type Moment = Pick<FindingChange, 'type' | 'at'> & { finding: FindingRecord; time: number };

function momentsOf(finding: FindingRecord): Moment[] {
  const { openedAt, closedAt, resolution } = finding;
  const opening: Moment = { type: 'opened', at: openedAt, time: Date.parse(openedAt), finding };
  if (!closedAt) return [opening];
  return [
    opening,
    { type: resolution ?? 'fixed', at: closedAt, time: Date.parse(closedAt), finding },
  ];
}

/**
 * Joins findings with one cause that changed within a minute of the first of them. A resource that
 * comes up a second time was broken, or repaired, again, and that begins a new row.
 */
function groupChanges(findings: FindingRecord[], query: FindingQuery): FindingChange[] {
  const [from, to] = [parseTime(query.from) ?? -Infinity, parseTime(query.to) ?? Infinity];
  const moments = findings
    // Where several rules see one cause, the leading one stands for them all.
    .filter(({ causedBy }) => !causedBy || query.rule)
    .toReversed()
    .flatMap(momentsOf)
    .filter(({ time }) => time >= from && time <= to)
    .sort((a, b) => a.time - b.time);

  const changes: FindingChange[] = [];
  const latest = new Map<string, { change: FindingChange; members: Set<string> }>();
  for (const { type, at, time, finding } of moments) {
    const { resource, rule, target, cause, closedAt } = finding;
    const member = `${resource.id} ${target}`;
    const key = `${type} ${rule} ${cause ? `${resource.cluster} ${cause.key}` : member}`;
    let group = latest.get(key);
    if (!group || group.members.has(member) || time - Date.parse(group.change.at) > MINUTE) {
      const change = { id: `${key} ${at}`, type, at, count: 0, stillOpen: 0, findings: [] };
      group = { change, members: new Set() };
      latest.set(key, group);
      changes.push(change);
    }
    group.members.add(member);
    group.change.count += 1;
    if (!closedAt) group.change.stillOpen += 1;
    if (group.change.count <= MOST_LISTED) group.change.findings.push(finding);
  }
  return changes.reverse();
}

/** Reads findings, latest first, until it has enough rows that no unread finding could belong to. */
export async function findingChanges(
  { store, scope }: Reader,
  query: FindingQuery,
): Promise<FindingChangeList> {
  const findings: FindingRecord[] = [];
  for (let cursor: string | undefined; ;) {
    const page = await store.findings(scope, { ...query, limit: PAGE, cursor });
    findings.push(...page.findings);
    const changes = groupChanges(findings, query);
    const last = findings.at(-1);
    const unread = page.next && last ? Date.parse(last.closedAt ?? last.openedAt) : -Infinity;
    const isEnough = Date.parse(changes[query.limit - 1]?.at ?? '') > unread + MINUTE;
    if (!page.next || isEnough || findings.length >= MOST_READ) {
      return {
        changes: changes.slice(0, query.limit),
        hasMore: page.next !== null || changes.length > query.limit,
        isCut: page.next !== null && !isEnough,
      };
    }
    cursor = page.next;
  }
}
