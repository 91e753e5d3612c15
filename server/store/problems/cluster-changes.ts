// What was done to a cluster, as against what we found: edits to specs, objects that went missing from
// under a resource, and what happened to controllers. The Changes page and a problem's page share this.
import { sql } from 'kysely';
import type { ClusterChange, ClusterChangeList } from '@/lib/api/problem';
import type { FindingQuery } from '@/lib/api/queries';
import { formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { describeEdit } from '@/lib/problems/edit';
import { redactAnswer } from '@/lib/redaction/redact-object';
import type { View } from '../access/view';
import { visibleWriter } from '../access/withheld';
import type { Condition } from '../database/database';
import { fromJson } from '../database/text';
import { objectAt } from '../history/objects';
import { resourceCondition } from '../resources/filter';
import { presentName } from '../resources/present';
import { loadResources } from '../resources/rows';
import { controllerDetail } from '../sources/controllers';

/** An old value is found by undoing every later revision, so only the latest edits show values. */
const EDITS_WITH_VALUES = 20;

interface Selection {
  /** On the table `resources`, and within the reader's scope. */
  resources: Condition;
  from: Time;
  to: Time;
  limit: number;
}

const isOf = (table: string, { resources }: Selection): Condition =>
  sql`exists (select 1 from resources where resources.id = ${sql.ref(`${table}.resource_id`)} and ${resources})`;

async function edits(view: View, selection: Selection): Promise<ClusterChange[]> {
  const { from, to, limit } = selection;
  const rows = await view.db
    .selectFrom('revisions')
    .select(['resource_id', 'number', 'at', 'writer', 'fields'])
    .where(sql<boolean>`routine = 0 and number > 1 and at between ${from} and ${to}`)
    // A pause is often asked for in an annotation.
    .where(
      sql<boolean>`(fields like '%"spec%' or fields like '%pause%' or fields like '%suspend%')`,
    )
    .where(isOf('revisions', selection))
    .orderBy('at', 'desc')
    .orderBy('number', 'desc')
    .limit(limit)
    .execute();
  const resources = await loadResources(
    view,
    rows.map((row) => row.resource_id),
  );
  const changes: ClusterChange[] = [];
  for (const [index, { number: revision, at, writer, fields }] of rows.entries()) {
    const row = resources[index];
    if (!row) continue;
    const bodies = index < EDITS_WITH_VALUES ? await objectAt(view, row, { revision }) : undefined;
    const resource = presentName(view, row);
    changes.push({
      id: `edit ${resource.id} ${revision}`,
      type: 'edit',
      at: formatTime(at),
      cluster: resource.cluster,
      text: describeEdit(
        visibleWriter(view, row.source, writer),
        fromJson<string[]>(fields),
        // An earlier release may have stored a credential, and only its field shows it to be one.
        redactAnswer(bodies),
      ),
      resource,
      revision,
    });
  }
  return changes;
}

/** Only an object that was seen before counts as deleted. Many resources can name the same one. */
async function lostReferences(view: View, selection: Selection): Promise<ClusterChange[]> {
  const { rows } = await sql<{ type: string; reason: string | null; at: Time; id: number }>`
    select type, reason, from_at as at, min(resource_id) as id from spans
    where kind = 'reference' and tone = 'bad' and from_at between ${selection.from} and ${selection.to}
      and ${isOf('spans', selection)} and exists (
        select 1 from spans as earlier where earlier.resource_id = spans.resource_id
          and earlier.serial < spans.serial and earlier.kind = 'reference'
          and earlier.type = spans.type and earlier.status = 'present')
    group by type, reason, from_at, (select source from places where id =
      (select place_id from resources where id = spans.resource_id))
    order by from_at desc limit ${selection.limit}`.execute(view.db);
  const resources = await loadResources(
    view,
    rows.map(({ id }) => id),
  );
  return rows.flatMap(({ type, reason, at }, index) => {
    const row = resources[index];
    if (!row) return [];
    const resource = presentName(view, row);
    const text = reason ? `${type} was changed, and now has ${reason}` : `${type} was deleted`;
    const { cluster } = resource;
    return {
      id: `${cluster} ${text} ${at}`,
      type: 'reference',
      at: formatTime(at),
      cluster,
      text,
      resource,
    };
  });
}

/** The controllers of the resources that meet the condition. */
export async function controllerIds(view: View, resources: Condition): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    select distinct controller_id as id from kinds
    where controller_id is not null and exists (
      select 1 from places join resources on resources.place_id = places.id
      where places.kind = kinds.kind and places.api_group = kinds.api_group
        and places.source = kinds.source and ${resources})
    order by id`.execute(view.db);
  return rows.map(({ id }) => id);
}

async function controllerChanges(view: View, selection: Selection): Promise<ClusterChange[]> {
  const { rows: changed } = await sql<{ id: string }>`
    select distinct controller_id as id from happenings
    where at between ${selection.from} and ${selection.to}`.execute(view.db);
  const ids = changed.length > 0 ? await controllerIds(view, selection.resources) : [];
  const changes: ClusterChange[] = [];
  for (const { id } of changed.filter((one) => ids.includes(one.id))) {
    const controller = await controllerDetail(view, id);
    if (!controller) continue;
    const { name, cluster } = controller;
    for (const { key, type, at, text, isFirst } of controller.happenings) {
      if (isFirst || Date.parse(at) < selection.from || Date.parse(at) > selection.to) continue;
      const said = type === 'image' ? `${name} was rolled out: ${text}` : text;
      changes.push({
        id: `${id} ${key}`,
        type: 'controller',
        at,
        cluster,
        text: said,
        controller: { id, name },
      });
    }
  }
  return changes;
}

/** Latest first. */
export async function clusterChanges(view: View, selection: Selection): Promise<ClusterChange[]> {
  const all = [
    ...(await edits(view, selection)),
    ...(await lostReferences(view, selection)),
    ...(await controllerChanges(view, selection)),
  ];
  return all.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, selection.limit);
}

export async function listClusterChanges(
  view: View,
  query: FindingQuery,
): Promise<ClusterChangeList> {
  const changes = await clusterChanges(view, {
    resources: resourceCondition(view, query, true),
    from: query.from ? Date.parse(query.from) : 0,
    to: query.to ? Date.parse(query.to) : Number.MAX_SAFE_INTEGER,
    limit: query.limit + 1,
  });
  return { changes: changes.slice(0, query.limit), hasMore: changes.length > query.limit };
}
