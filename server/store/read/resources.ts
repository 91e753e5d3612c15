import { sql } from 'kysely';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import type { ResourceList } from '@/lib/api/resource';
import type { ObjectKey } from '@/lib/model/kube';
import { isIn } from '../database/bulk';
import type { Condition } from '../database/database';
import { selectResources } from '../rows';
import type { PlacedResource } from '../rows';
import { cursorAt, isAfter, orderBy, orderColumns } from './cursor';
import type { Order } from './cursor';
import {
  findingConditions,
  hasOpenFinding,
  identityConditions,
  IS_MUTED,
  isNamedWith,
  placeConditions,
  standingCondition,
  summaryMentions,
} from './filters';
import { loadResources, presentResources } from './present';
import { allOf } from './view';
import type { View } from './view';

/** Up to this many matches it is quicker to sort them than to walk an index that is in order. */
const FEW = 4000;

const ID: Order['columns'][number] = ['resources.id', 'integer'];
const PLACE: Order['columns'][number] = ['resources.place_id', 'integer'];
const STANDING: Order['columns'][number] = ['resources.standing', 'integer'];
const NAME: Order['columns'][number] = ['resources.name', 'string'];

const byPlace = (...columns: string[]): Order['columns'] => [
  ...columns.map((column): Order['columns'][number] => [`places.${column}`, 'string']),
  NAME,
  ID,
];

const SORT_COLUMNS: Record<ResourceQuery['sort'], Order['columns']> = {
  worst: [STANDING, NAME, PLACE, ID],
  name: [NAME, PLACE, ID],
  kind: byPlace('kind', 'api_group', 'source', 'namespace'),
  namespace: byPlace('namespace', 'kind', 'api_group', 'source'),
  changed: [['resources.changed_at', 'number'], PLACE, ID],
};

/** A filter on the table `resources`, in the parts that totals can and cannot answer. */
interface Matching {
  places: Condition[];
  standing?: Condition;
  others: Condition[];
}

export function matching(view: View, filter: Filter, deleted = false): Matching {
  const { q, rule, muted, state, severity } = filter;
  const others = identityConditions(view, filter);
  const asksOfFindings = rule !== undefined || muted === true;
  if (asksOfFindings) {
    others.push(
      hasOpenFinding([...findingConditions('findings', filter), ...(muted ? [IS_MUTED] : [])]),
    );
  }
  if (q) {
    const inSummary = hasOpenFinding([summaryMentions(view, 'findings', q)]);
    others.push(sql`(${isNamedWith(view, q)} or ${inSummary})`);
  }
  const standing = standingCondition(
    { state, severity: asksOfFindings ? undefined : severity },
    deleted,
  );
  return { places: placeConditions(filter), standing, others };
}

async function sumTotals(view: View, { places, standing }: Matching): Promise<number> {
  const { total } = await view.db
    .selectFrom('totals')
    .select(sql<number>`coalesce(sum(count), 0)`.as('total'))
    .where(allOf([view.inPlaces('place_id', places), standing]))
    .executeTakeFirstOrThrow();
  return total;
}

/** Adding zero keeps the database from starting at the index of places. */
export function matchCondition(
  view: View,
  { places, standing, others }: Matching,
  few: boolean,
): Condition {
  const column = few ? 'resources.place_id' : 'resources.place_id + 0';
  return allOf([view.inPlaces(column, places), standing, ...others]);
}

/** How many match, and the quickest test for them. */
async function narrow(view: View, match: Matching): Promise<{ total: number; where: Condition }> {
  const candidates = await sumTotals(view, match);
  const where = matchCondition(view, match, candidates <= FEW);
  if (match.others.length === 0) return { total: candidates, where };

  // Keeping the ids of a few matches saves searching for them twice.
  const matches = view.db.selectFrom('resources').where(where);
  const first = await matches.select('id').limit(FEW).execute();
  if (first.length < FEW) {
    return {
      total: first.length,
      where: isIn(
        view,
        'resources.id',
        first.map(({ id }) => id),
      ),
    };
  }
  const counted = matches.select(sql<number>`count(*)`.as('total'));
  return { ...(await counted.executeTakeFirstOrThrow()), where };
}

export async function listResources(view: View, query: ResourceQuery): Promise<ResourceList> {
  const { sort, reverse = false, limit, cursor, offset = 0 } = query;
  const order = { columns: SORT_COLUMNS[sort], descending: reverse !== (sort === 'changed') };
  const { total, where } = await narrow(view, matching(view, query, query.deleted));

  const byPlaces = sort === 'kind' || sort === 'namespace';
  const tables = sql.raw(byPlaces ? 'places cross join resources' : 'resources');
  const joined = byPlaces ? sql<boolean>`resources.place_id = places.id` : undefined;
  const page = sql<{ id: number }>`
    select resources.id, ${orderColumns(order)} from ${tables}
    where ${allOf([joined, where, isAfter(order, cursor)])}
    order by ${orderBy(order)} limit ${limit + 1} offset ${offset}`;
  const rows = total === 0 ? [] : (await page.execute(view.db)).rows;
  const found = await loadResources(
    view,
    rows.slice(0, limit).map(({ id }) => id),
  );
  return {
    resources: await presentResources(view, found),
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
