import { sql } from 'kysely';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import type { ResourceList, StoredResource } from '@/lib/api/resource';
import type { Json } from '@/lib/model/json';
import type { ObjectKey } from '@/lib/model/kube';
import { printerCells } from '@/lib/model/printer-columns';
import { redactAnswer } from '@/lib/redaction/redact-object';
import type { View } from '../access/view';
import { allOf, countRows, isIn, unindexed } from '../database/bulk';
import { cursorAt, isAfter, orderBy, orderColumns } from '../database/cursor';
import type { Order } from '../database/cursor';
import type { Condition } from '../database/database';
import { fromJson, keyable } from '../database/text';
import { printerColumnsOf } from '../sources/kinds';
import { placeConditions, splitFilter } from './filter';
import { presentResources } from './present';
import { loadResources, selectResources } from './rows';
import type { PlacedResource } from './rows';

/** Up to this many matches, keeping their ids saves searching a second time for the page. */
const FEW = 1000;
/** Up to this many resources are fetched by place and sorted. More are read in the order of an index. */
const FEW_TO_SORT = 10_000;

type Column = Order['columns'][number];

const ID: Column = ['resources.id', 'integer'];
const PLACE: Column = ['resources.place_id', 'integer'];
const NAME: Column = ['resources.name', 'string'];

const byPlace = (...columns: string[]): Column[] => [
  ...columns.map((column): Column => [`places.${column}`, 'string']),
  NAME,
  ID,
];

const SORT_COLUMNS: Record<ResourceQuery['sort'], Column[]> = {
  worst: [['resources.rank', 'integer'], NAME, PLACE, ID],
  name: [NAME, PLACE, ID],
  kind: byPlace('kind', 'api_group', 'source', 'namespace'),
  namespace: byPlace('namespace', 'kind', 'api_group', 'source'),
  changed: [['resources.changed_at', 'number'], PLACE, ID],
};

/** What SQLite reads, to meet resources in each order and so stop at the end of a page. */
const IN_ORDER: Record<ResourceQuery['sort'], string> = {
  worst: 'resources indexed by resources_by_standing',
  name: 'resources indexed by resources_by_name',
  kind: 'places indexed by places_by_kind cross join resources',
  namespace: 'places indexed by places_by_namespace cross join resources',
  changed: 'resources indexed by resources_by_change',
};

interface Matches {
  total: number;
  isMany: boolean;
  where: Condition;
}

async function findMatches(view: View, query: ResourceQuery): Promise<Matches> {
  const { places, rank, others } = splitFilter(view, query, query.deleted);
  const { candidates } = await view.db
    .selectFrom('totals')
    .select(sql<number>`coalesce(sum(count), 0)`.as('candidates'))
    .where(allOf([view.inPlaces(sql`place_id`, places), rank]))
    .executeTakeFirstOrThrow();
  const column = 'resources.place_id';
  const isMany = candidates > FEW_TO_SORT;
  const place = isMany ? unindexed(view, column) : sql.ref(column);
  const where = allOf([view.inPlaces(place, places), rank, ...others]);
  if (others.length === 0) return { total: candidates, isMany, where };

  const first = await view.db
    .selectFrom('resources')
    .select('id')
    .where(where)
    .limit(FEW)
    .execute();
  const ids = first.map(({ id }) => id);
  if (ids.length < FEW)
    return { total: ids.length, isMany: false, where: isIn(view, 'resources.id', ids) };
  return { total: await countRows(view, 'resources', where), isMany, where };
}

const LONGEST_CELL = 16_384;

/** No cell can show an embedded file, and redacting one for each row would take seconds. */
function withoutDocuments(body: string): Json {
  if (body.length <= LONGEST_CELL) return fromJson<Json>(body);
  return JSON.parse(body, (_, value: Json) =>
    typeof value === 'string' && value.length > LONGEST_CELL ? '…' : value,
  ) as Json;
}

/** Adds the printer columns' values. An object is masked first, as a bare value could not be. */
async function withCells(
  view: View,
  rows: PlacedResource[],
  resources: StoredResource[],
): Promise<StoredResource[]> {
  const kinds = await view.db
    .selectFrom('kinds')
    .selectAll()
    .where(isIn(view, 'kind', [...new Set(rows.map(({ kind }) => kind))]))
    .execute();
  const cells = new Map<string, StoredResource['cells']>();
  for (const row of rows) {
    const kind = kinds.find(
      ({ source, api_group, kind }) =>
        source === row.source && api_group === row.api_group && kind === row.kind,
    );
    const columns = kind && printerColumnsOf(kind);
    if (!columns) continue;
    const stored = await view.db
      .selectFrom('bodies')
      .select('body')
      .where('resource_id', '=', row.id)
      .executeTakeFirst();
    if (stored)
      cells.set(row.public_id, printerCells(redactAnswer(withoutDocuments(stored.body)), columns));
  }
  return resources.map((resource) => ({ ...resource, cells: cells.get(resource.id) }));
}

export async function listResources(view: View, query: ResourceQuery): Promise<ResourceList> {
  const { sort, reverse = false, limit, cursor, offset = 0 } = query;
  const order = { columns: SORT_COLUMNS[sort], descending: reverse !== (sort === 'changed') };
  const { total, isMany, where } = await findMatches(view, query);
  const isByPlace = sort === 'kind' || sort === 'namespace';
  const unhinted = isByPlace ? 'places cross join resources' : 'resources';
  const tables = isMany && view.dialect.name === 'sqlite' ? IN_ORDER[sort] : unhinted;
  const joined = [
    sql<boolean>`resources.place_id = places.id`,
    view.visiblePlace,
    ...placeConditions(query),
  ];
  const page = sql<{ id: number }>`
    select resources.id, ${orderColumns(order)} from ${sql.raw(tables)}
    where ${allOf([...(isByPlace ? joined : []), where, isAfter(order, cursor)])}
    order by ${orderBy(order)} limit ${limit + 1} offset ${offset}`;
  const rows = total > offset ? (await page.execute(view.db)).rows : [];
  const ids = rows.slice(0, limit).map(({ id }) => id);
  const listed = await loadResources(view, ids);
  const resources = await presentResources(view, listed);
  return {
    resources: query.cells ? await withCells(view, listed, resources) : resources,
    total,
    next: rows.length > limit ? cursorAt(order, rows[limit - 1]) : null,
  };
}

export function selectVisible(view: View): ReturnType<typeof selectResources> {
  return selectResources(view).where(allOf([view.visiblePlace]));
}

export function findResource(view: View, id: string): Promise<PlacedResource | undefined> {
  return selectVisible(view).where('public_id', '=', id).executeTakeFirst();
}

/** The resources of one name. Those that exist come first, and then the latest. */
export function selectNamed(
  view: View,
  key: ObjectKey & Pick<Filter, 'source' | 'cluster'>,
): ReturnType<typeof selectResources> {
  return selectVisible(view)
    .where(allOf(placeConditions(key)))
    .where('resources.name', '=', keyable(key.name))
    .orderBy(sql`deleted_at is not null`)
    .orderBy('resources.id', 'desc');
}

/** An upload can claim any cluster's name, so a watched cluster comes before it. */
export async function latestNamed(
  view: View,
  cluster: string,
  key: ObjectKey,
): Promise<string | undefined> {
  const rows = await selectNamed(view, { cluster, ...key })
    .limit(100)
    .execute();
  const watched = rows.find(({ source }) => view.source(source).upload_bytes === null);
  return (watched ?? rows[0])?.public_id;
}
