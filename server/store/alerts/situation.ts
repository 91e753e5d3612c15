import type { Source } from '@/lib/api/overview';
import type { ResourceName } from '@/lib/api/resource';
import type { Time } from '@/lib/model/time';
import { SEVERITIES } from '@/lib/model/verdict';
import type { RuleId, Severity } from '@/lib/model/verdict';
import { redactAnswer } from '@/lib/redaction/redact-object';
import { openView, wholeOf } from '../access/view';
import type { View } from '../access/view';
import { withholdTitles } from '../access/withheld';
import type { AnswerCache } from '../answer-cache';
import type { Tx } from '../database/database';
import { labelsOfText } from '../resources/labels';
import { presentName } from '../resources/present';
import { EVERYTHING } from '../scope';
import type { Scope } from '../scope';
import { listSources } from '../sources/list';

/** An open finding that leads and is not muted. It has no evidence, so no alert can quote any. */
export interface OpenFinding {
  id: number;
  source: string;
  /** The id of its row in the inbox. */
  problem: string;
  /** Of its cause. */
  title: string;
  summary: string;
  /** Lowest for the member that is nearest to the cause. */
  precedence: number;
  rule: RuleId;
  severity: Severity;
  since: Time;
  openedAt: Time;
  resource: ResourceName;
  labels: Record<string, string>;
}

/** A resource that reports a failure which nothing contradicts. Its `id` is minus the resource's. */
export interface Failure extends Omit<OpenFinding, 'rule'> {
  rule: null;
}

/** Live clusters only: never an upload, a capture or the demo. */
export interface Situation {
  sources: Source[];
  findings: OpenFinding[];
  failures: Failure[];
}

/** Where a receiver is limited to. Undefined stands for everywhere. */
export interface Audience {
  clusters?: string[];
  namespaces?: string[];
}

/** A receiver is told what a reader who may see only its clusters and namespaces would be. */
function scopeOf({ clusters, namespaces }: Audience, sources: Source[]): Scope {
  if (!clusters && !namespaces) return EVERYTHING;
  const grants = sources
    .filter(({ cluster }) => clusters?.includes(cluster) ?? true)
    .flatMap(({ key }) =>
      (namespaces ?? ['*']).map((namespace) => ({ ...wholeOf(key), namespace })),
    );
  return { everything: false, user: '', grants };
}

async function readMembers(view: View): Promise<(OpenFinding | Failure)[]> {
  const rows = await view.db
    .selectFrom('problem_members as member')
    .innerJoin('resources', 'resources.id', 'member.resource_id')
    .innerJoin('places', 'places.id', 'member.place_id')
    .innerJoin('sources', 'sources.key', 'places.source')
    .leftJoin('label_sets', 'label_sets.id', 'resources.label_set')
    .leftJoin('findings', (join) =>
      join
        .onRef('findings.resource_id', '=', 'member.resource_id')
        .on('findings.closed_at', 'is', null)
        .onRef('findings.rule', '=', 'member.rule')
        .onRef('findings.summary', '=', 'member.summary'),
    )
    .where('sources.type', '=', 'cluster')
    .select(['member.problem', 'member.title', 'member.summary', 'member.severity'])
    .select([
      'member.resource_id',
      'member.rule',
      'member.since',
      'member.precedence',
      'findings.id',
      'findings.opened_at',
    ])
    .select(['places.source', 'places.api_group', 'places.kind', 'places.namespace'])
    .select(['resources.public_id', 'resources.name', 'label_sets.labels'])
    .orderBy('member.precedence')
    .orderBy('findings.id')
    .execute();
  const resources = rows.map(({ resource_id, source }) => ({ id: resource_id, source }));
  return (await withholdTitles(view, rows, resources)).map((row) => ({
    id: row.id ?? -row.resource_id,
    source: row.source,
    problem: row.problem,
    title: row.title,
    summary: row.summary,
    precedence: row.precedence,
    rule: row.rule,
    severity: SEVERITIES[row.severity] ?? 'info',
    since: row.since,
    openedAt: row.opened_at ?? row.since,
    resource: presentName(view, row),
    labels: labelsOfText(row.labels ?? ''),
  }));
}

export async function readSituation(
  tx: Tx,
  cache: AnswerCache,
  audience: Audience,
): Promise<Situation> {
  const sources = await listSources(await openView(tx, EVERYTHING));
  const view = await openView(tx, scopeOf(audience, sources));
  // A change of labels, which routes match on, is announced only under `resources`.
  const members = await cache.answer(view, 'situation', ['findings', 'resources'], () =>
    readMembers(view).then(redactAnswer),
  );
  return {
    sources: sources.filter(({ type }) => type === 'cluster'),
    findings: members.filter((member) => member.rule !== null),
    // A resource that only waits has the severity `info`.
    failures: members.filter(
      (member): member is Failure => member.rule === null && member.severity !== 'info',
    ),
  };
}
