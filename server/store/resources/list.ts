import { sql } from 'kysely';
import { TOPICS } from '@/lib/api/overview';
import type { Topic } from '@/lib/api/overview';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import type { ResourceList } from '@/lib/api/resource';
import type { ObjectKey } from '@/lib/model/kube';
import { allOf } from '../access/view';
import type { View } from '../access/view';
import { isIn } from '../database/bulk';
import { cursorAt, isAfter, orderBy, orderColumns } from '../database/cursor';
import type { Order } from '../database/cursor';
import type { Condition } from '../database/database';
import {
  identityConditions,
  labelIndexCondition,
  matchCondition,
  matching,
  placeConditions,
  sumTotals,
  topicsOf,
} from './filter';
import type { Matching } from './filter';
import { loadResources, presentResources } from './present';
import { selectResources } from './rows';
import type { PlacedResource } from './rows';

/** Up to this many matches, keeping their ids is quicker than searching for them twice. */
const FEW = 1000;
/** So few are always sorted, as they may all lie at the far end of an index. */
const FEW_TO_SORT = 4000;
/** Sorting an entry of an index takes about as long as passing over this many. */
const COST_OF_SORTING = 4;

const ID: Order['columns'][number] = ['resources.id', 'integer'];
const PLACE: Order['columns'][number] = ['resources.place_id', 'integer'];
const RANK: Order['columns'][number] = ['resources.rank', 'integer'];
const NAME: Order['columns'][number] = ['resources.name', 'string'];

const byPlace = (...columns: string[]): Order['columns'] => [
  ...columns.map((column): Order['columns'][number] => [`places.${column}`, 'string']),
  NAME,
  ID,
];

const SORT_COLUMNS: Record<ResourceQuery['sort'], Order['columns']> = {
  worst: [RANK, NAME, PLACE, ID],
  name: [NAME, PLACE, ID],
  kind: byPlace('kind', 'api_group', 'source', 'namespace'),
  namespace: byPlace('namespace', 'kind', 'api_group', 'source'),
  changed: [['resources.changed_at', 'number'], PLACE, ID],
};

interface Selection {
  total: number;
  where: Condition;
}

type OrderedId = { id: number } & Record<string, unknown>;

/** The topics of the changes that can alter which resources a list has. */
function listTopics(query: ResourceQuery): Topic[] {
  // Retention removes deleted resources under no other topic than `resources`.
  return query.deleted ? [...TOPICS] : [...topicsOf(query), 'kinds'];
}

/** Totals say how many match. A page either sorts them all, or passes over the others. */
async function selectByTotals(view: View, match: Matching, reach: number): Promise<Selection> {
  const total = await sumTotals(view, match);
  const passedOver = (await countAll(view)) * Math.min(1, reach / total);
  const sorts = total <= FEW_TO_SORT || total * COST_OF_SORTING < passedOver;
  return { total, where: matchCondition(view, match, sorts) };
}

async function countAll({ db }: View): Promise<number> {
  const all = db.selectFrom('totals').select(sql<number>`coalesce(sum(count), 0)`.as('total'));
  return (await all.executeTakeFirstOrThrow()).total;
}

async function selectBySearch(
  view: View,
  match: Matching,
  query: ResourceQuery,
): Promise<Selection> {
  const candidates = await sumTotals(view, match);
  // The index of places has no labels, so there each candidate's row would be fetched.
  const most = query.labels ? FEW : (await countAll(view)) / COST_OF_SORTING;
  const startsAtPlaces = candidates <= most;
  const where = matchCondition(view, match, startsAtPlaces);
  const search = startsAtPlaces ? where : (labelIndexCondition(view, match, query) ?? where);
  const topics = listTopics(query);
  const first = await view.cached(
    topics,
    sql<{ id: number }>`select id from resources where ${search} limit ${FEW}`,
  );
  const ids = first.map(({ id }) => id);
  if (ids.length < FEW) return { total: ids.length, where: isIn(view, 'resources.id', ids) };
  const [counted] = await view.cached(
    topics,
    sql<{ total: number }>`select count(*) as total from resources where ${search}`,
  );
  return { total: counted?.total ?? 0, where };
}

/**
 * The id comes last in every order, and in no index where it would be of use, so the database must
 * sort all that an offset passes over. Resources that exist have no ties for the id to break.
 */
function orderToSkipBy(order: Order, { sort, deleted, offset }: ResourceQuery): Order {
  const hasNoTies = !deleted && sort !== 'changed';
  return offset && hasNoTies ? { ...order, columns: order.columns.slice(0, -1) } : order;
}

function findPage(
  view: View,
  query: ResourceQuery,
  { places }: Matching,
  { where }: Selection,
): Promise<readonly OrderedId[]> {
  const { sort, limit, cursor, offset = 0 } = query;
  const order = orderOf(query);
  const byPlaces = sort === 'kind' || sort === 'namespace';
  const tables = sql.raw(byPlaces ? 'places cross join resources' : 'resources');
  const joined = [sql<boolean>`resources.place_id = places.id`, view.visiblePlace, ...places];
  const page = sql<OrderedId>`
    select resources.id, ${orderColumns(order)} from ${tables}
    where ${allOf([...(byPlaces ? joined : []), where, isAfter(order, cursor)])}
    order by ${orderBy(orderToSkipBy(order, query))} limit ${limit + 1} offset ${offset}`;
  return view.cached(sort === 'changed' ? [...TOPICS] : listTopics(query), page);
}

function orderOf({ sort, reverse = false }: ResourceQuery): Order {
  return { columns: SORT_COLUMNS[sort], descending: reverse !== (sort === 'changed') };
}

export async function listResources(view: View, query: ResourceQuery): Promise<ResourceList> {
  const { limit, offset = 0 } = query;
  const match = await matching(view, query, query.deleted);
  const selection =
    match.others.length === 0
      ? await selectByTotals(view, match, offset + limit)
      : await selectBySearch(view, match, query);
  const rows = selection.total > offset ? await findPage(view, query, match, selection) : [];
  const ids = rows.slice(0, limit).map(({ id }) => id);
  return {
    resources: await presentResources(view, await loadResources(view, ids)),
    total: selection.total,
    next: rows.length > limit ? cursorAt(orderOf(query), rows[limit - 1]) : null,
  };
}

export function selectVisible(view: View): ReturnType<typeof selectResources> {
  return selectResources(view).where(allOf([view.visiblePlace]));
}

export function findResource(view: View, id: string): Promise<PlacedResource | undefined> {
  return selectVisible(view).where('public_id', '=', id).executeTakeFirst();
}

/** Those that exist first, and then the latest. */
export function selectNamed(view: View, filter: Filter): ReturnType<typeof selectResources> {
  return selectVisible(view)
    .where(allOf([...placeConditions(filter), ...identityConditions(view, filter)]))
    .orderBy(sql`deleted_at is not null`)
    .orderBy('resources.id', 'desc');
}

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
