// All that a problem's page shows, apart from the timelines, which it reads for each resource.
import { sql } from 'kysely';
import type { Problem } from '@/lib/api/overview';
import type { ClusterChange, ProblemDetail, ProblemMember } from '@/lib/api/problem';
import type { ApiActivity, FindingRecord } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { formatTime, HOUR, MINUTE } from '@/lib/model/time';
import { findingKey } from '@/lib/model/verdict';
import { blockerOf, labelOf, treeOf } from '@/lib/problems/tree';
import type { TreeNode } from '@/lib/problems/tree';
import type { View } from '../access/view';
import { visibleOwned } from '../access/withheld';
import { allOf, isIn } from '../database/bulk';
import { fromJson } from '../database/text';
import { listActivity } from '../history/activity';
import { presentRelative } from '../resources/detail';
import { selectVisible } from '../resources/list';
import { presentName, presentRecords } from '../resources/present';
import { decodeRank } from '../resources/rank';
import { findingOfRow, formatOptionalTime, loadMutes } from '../resources/rows';
import type { PlacedResource, StoredVerdict } from '../resources/rows';
import { listControllers } from '../sources/controllers';
import { clusterChanges, controllerIds } from './cluster-changes';
import { maySee, summariseProblem } from './summary';
import type { Member } from './summary';

const MOST_NEIGHBOURS = 500;
/** So many changes are shown from before a problem began, and so many from after. */
const MOST_CHANGES = 12;

const verdictOf = (row: PlacedResource): StoredVerdict => fromJson<StoredVerdict>(row.verdict);

/** What the members name, and what names them, as far as the reader may see. */
async function neighboursOf(
  view: View,
  members: PlacedResource[],
): Promise<[named: PlacedResource[], naming: PlacedResource[]]> {
  const ids = new Set(members.map(({ id }) => id));
  const targets = members.flatMap((row) =>
    verdictOf(row).links.flatMap((link) => link.resourceId ?? []),
  );
  const live = selectVisible(view).where('deleted_at', 'is', null).limit(MOST_NEIGHBOURS);
  const named = await live.where(isIn(view, 'public_id', [...new Set(targets)])).execute();
  const naming = await live
    .where(
      sql<boolean>`resources.id in (select resource_id from links join resources as target
        on target_place = target.place_id and target_name = target.name
        where ${isIn(view, 'target.id', [...ids])})`,
    )
    .execute();
  const others = (rows: PlacedResource[]): PlacedResource[] =>
    rows.filter(({ id }) => !ids.has(id));
  return [others(named), others(naming)];
}

function nodeOf(view: View, row: PlacedResource, member?: Member): TreeNode {
  const { reported, links, owned } = verdictOf(row);
  const { severity, isPending } = decodeRank(row.rank);
  const isHealthy = reported === 'ready' && !severity && !isPending;
  const node = { resource: presentName(view, row), reported, links, isHealthy };
  if (!member) return node;
  const { trouble, row: placed } = member;
  const mayQuote = maySee(view, row.source, trouble.quote);
  return {
    ...node,
    owned: placed.closed_at === null ? visibleOwned(view, row.source, owned) : undefined,
    trouble: {
      summary: trouble.summary,
      follows: placed.follows ?? undefined,
      blocker: placed.follows ? undefined : blockerOf(trouble, mayQuote),
    },
  };
}

/**
 * A large problem is not read whole. Its other members are counted by cluster, kind, rule and depth.
 * Where the ones that were read all say the same, the last of them stands for the others.
 */
async function countUnread(
  view: View,
  { id, closed }: Problem,
  read: Member[],
): Promise<Map<Member, number>> {
  const where = allOf([
    sql`problem = ${id}`,
    closed ? undefined : sql`closed_at is null`,
    view.inPlaces(sql`troubles.place_id`),
  ]);
  const { rows } = await sql<{ source: string; kind: string; precedence: number; count: number }>`
    select source, kind, precedence, count(*) as count from (
      select min(place_id) as place_id, min(precedence) as precedence
      from troubles where ${where} group by resource_id
    ) as members join places on places.id = place_id
    group by source, kind, precedence`.execute(view.db);
  const alike = groupBy(
    read,
    ({ resource, row }) => `${resource.source} ${resource.kind} ${row.precedence}`,
  );
  const counts = new Map<Member, number>();
  for (const { source, kind, precedence, count } of rows) {
    const members = alike.get(`${source} ${kind} ${precedence}`) ?? [];
    const looks = new Set(members.map(({ row, trouble }) => `${row.follows} ${trouble.summary}`));
    const last = members.at(-1);
    if (last && looks.size === 1) counts.set(last, Math.max(1, count - members.length + 1));
  }
  return counts;
}

/** When each kind of trouble first appeared, which puts the findings in order with the changes. */
function onsetsOf(view: View, members: Member[]): ClusterChange[] {
  const oldestFirst = members.toSorted((a, b) => a.row.since - b.row.since);
  const alike = groupBy(oldestFirst, ({ trouble, row }) => `${trouble.rule} ${row.precedence}`);
  return [...alike.values()].slice(0, MOST_CHANGES).flatMap(([first]) => {
    if (!first) return [];
    const resource = presentName(view, first.resource);
    const { cluster } = resource;
    const at = formatTime(first.row.since);
    return {
      id: `began ${first.row.id}`,
      type: 'began',
      at,
      cluster,
      text: first.trouble.summary,
      resource,
    };
  });
}

/** A controller applies a resource on behalf of the parent whose inventory lists it. */
function withParent(change: ClusterChange, nodes: TreeNode[]): ClusterChange {
  const { type, text, resource } = change;
  if (type !== 'edit' || !/^\S*(controller|operator)/.test(text)) return change;
  const parent = nodes.find(({ links }) =>
    links.some(({ relation, resourceId }) => relation === 'output' && resourceId === resource?.id),
  );
  return parent
    ? { ...change, text: `${text}. It is applied by ${labelOf(parent.resource)}` }
    : change;
}

async function storyOf(
  view: View,
  { since, closed, resources }: Problem,
  members: Member[],
  involved: PlacedResource[],
): Promise<ClusterChange[]> {
  const began = Date.parse(since) + MINUTE;
  const selection = {
    resources: isIn(
      view,
      'resources.id',
      involved.map(({ id }) => id),
    ),
    limit: MOST_CHANGES,
  };
  const end = closed ? Date.parse(closed.at) : Number.MAX_SAFE_INTEGER;
  const before = await clusterChanges(view, {
    ...selection,
    from: began - MINUTE - HOUR,
    to: Math.min(began, end),
  });
  const after = await clusterChanges(view, { ...selection, from: began + 1, to: end });
  const story = [...before.reverse(), ...after.reverse(), ...onsetsOf(view, members)];
  if (closed) {
    const text = closed.resolution === 'fixed' ? 'The problem ended' : 'It is no longer observed';
    story.push({
      id: 'ended',
      type: 'ended',
      at: closed.at,
      cluster: resources[0]?.cluster ?? '',
      text,
    });
  }
  // Kubernetes rounds its times down to seconds, which must not put an effect before its cause.
  const second = ({ at }: ClusterChange): number => Math.floor(Date.parse(at) / 1000);
  return story.sort((a, b) => second(a) - second(b));
}

async function findingOf(view: View, { row, trouble }: Member): Promise<FindingRecord | undefined> {
  if (!trouble.rule) return undefined;
  const rows = await view.db
    .selectFrom('findings')
    .selectAll()
    .where('resource_id', '=', row.resource_id)
    .where('rule', '=', trouble.rule)
    .where('opened_at', '<=', row.closed_at ?? Number.MAX_SAFE_INTEGER)
    .orderBy('id', 'desc')
    .limit(MOST_CHANGES)
    .execute();
  const own = rows.find((one) => findingKey(findingOfRow(one)) === trouble.key) ?? rows[0];
  return own && (await presentRecords(view, [own]))[0];
}

async function latestErrorOf(
  view: View,
  { row, resource }: Member,
): Promise<ApiActivity | undefined> {
  const range = {
    from: formatTime(row.since - MINUTE),
    to: formatOptionalTime(row.closed_at) ?? undefined,
  };
  const { activity } = await listActivity(view, resource, { ...range, limit: 100 });
  return activity.find(({ level }) => level !== 'info');
}

function presentMember(view: View, { resource, trouble, row }: Member): ProblemMember {
  const { rule, summary } = trouble;
  const times = { since: formatTime(row.since), closedAt: formatOptionalTime(row.closed_at) };
  return { ...presentRelative(view, resource), rule, summary, ...times };
}

export async function problemDetail(view: View, id: string): Promise<ProblemDetail | undefined> {
  const summary = await summariseProblem(view, id);
  if (!summary) return undefined;
  const { members, total } = summary;
  const { dependants, ...problem } = summary.problem;
  const [lead] = members;
  const distinct = [...groupBy(members, ({ row }) => row.resource_id).values()].flatMap(
    ([first]) => first ?? [],
  );
  const drawn = distinct.filter(({ row }) => problem.closed ?? row.closed_at === null);
  const resources = distinct.map(({ resource }) => resource);

  const [named, naming] = await neighboursOf(
    view,
    drawn.map(({ resource }) => resource),
  );
  const neighbours = new Map([...named, ...naming].map((row) => [row.id, row]));
  const counts =
    drawn.length < problem.count ? await countUnread(view, summary.problem, drawn) : undefined;
  const affected = drawn.map((member) => ({
    ...nodeOf(view, member.resource, member),
    count: counts?.get(member) ?? 1,
  }));
  const nodes = [...affected, ...[...neighbours.values()].map((row) => nodeOf(view, row))];
  const story = await storyOf(view, summary.problem, members, [...resources, ...named]);
  const ids = await controllerIds(
    view,
    isIn(
      view,
      'resources.id',
      resources.map((row) => row.id),
    ),
  );
  const controllers = (await listControllers(view)).filter((one) => ids.includes(one.id));
  const isMuted = !problem.closed && drawn.every(({ row }) => !row.listed);
  const mute = isMuted
    ? (await loadMutes(view)).find((one) => one.id === lead.row.mute_id)
    : undefined;
  return {
    ...problem,
    resources: distinct.map((member) => presentMember(view, member)),
    total,
    mutedBy: mute && { id: mute.id, reason: mute.reason },
    finding: await findingOf(view, lead),
    latestError: lead.trouble.rule ? undefined : await latestErrorOf(view, lead),
    tree: treeOf(
      nodes,
      affected.reduce((rest, { count }) => rest - count, problem.count),
    ),
    changes: story.map((change) => withParent(change, nodes)),
    controllers: controllers.map(({ id: controller, name, cluster }) => ({
      id: controller,
      name,
      cluster,
    })),
  };
}
