import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import type { Condition } from '../database/database';
import { QUIET } from '../rank';
import {
  asksOfStatus,
  findingConditions,
  hasLabelSet,
  identityConditions,
  IS_MUTED,
  isGiven,
  labelSetsMeeting,
  mentions,
  placeConditions,
  placeMentions,
  rankCondition,
  summaryMentions,
} from './filters';
import { hasManyFindings, IS_OPEN, isOpenToRead } from './open-findings';
import { allOf } from './view';
import type { View } from './view';

/** A problem with more members than this is tested for, rather than listed. */
const FEW_MEMBERS = 1000;
const FEW_LABEL_SETS = 1000;

/** A filter on the table `resources`, in the parts that totals can and cannot answer. */
export interface Matching {
  places: Condition[];
  rank?: Condition;
  others: Condition[];
  /** The ids of the sets of labels that one of `others` tests for. */
  labelSets?: RawBuilder<number>;
}

/** How many resources are in the places and of the rank. */
export async function sumTotals(
  view: View,
  { places, rank }: Omit<Matching, 'others'>,
): Promise<number> {
  const { total } = await view.db
    .selectFrom('totals')
    .select(sql<number>`coalesce(sum(count), 0)`.as('total'))
    .where(allOf([view.inPlaces('place_id', places), rank]))
    .executeTakeFirstOrThrow();
  return total;
}

async function findingCondition(view: View, filter: Filter): Promise<Condition> {
  const conditions = [
    ...findingConditions('findings', filter),
    filter.muted ? IS_MUTED : undefined,
  ];
  // Adding zero keeps the database from fetching the row of each.
  const id = sql.raw((await hasManyFindings(view)) ? 'resources.id + 0' : 'resources.id');
  return sql`${id} in (select resource_id from findings where ${allOf([IS_OPEN, ...conditions])})`;
}

async function problemCondition(view: View, problem: string): Promise<Condition> {
  const members = sql`select resource_id from problem_members where problem = ${problem}`;
  const beyondFew = await sql`${members} limit 1 offset ${FEW_MEMBERS}`.execute(view.db);
  return beyondFew.rows.length === 0
    ? sql`resources.id in (${members})`
    : sql`rank < ${sql.lit(QUIET)} and exists (${members} and resource_id = resources.id)`;
}

/**
 * PostgreSQL guesses that a third of the sets meet any selector, and so reads every resource to find
 * a few. A list of the sets tells it better.
 */
async function findLabelSets(view: View, selector?: string): Promise<Matching['labelSets']> {
  const query = labelSetsMeeting(view, selector);
  if (!query || view.dialect.name !== 'postgres') return query;
  const { rows } = await sql<{ id: number }>`${query} limit ${FEW_LABEL_SETS}`.execute(view.db);
  if (rows.length === FEW_LABEL_SETS) return query;
  // SQL has no empty list.
  return rows.length === 0 ? sql`null` : sql.join<number>(rows.map(({ id }) => id));
}

/** Every resource is put to this test, so it leaves out each part that none or all would meet. */
async function textCondition(
  view: View,
  text: string,
  { places, rank }: Omit<Matching, 'others'>,
): Promise<Condition | undefined> {
  const isNamed = placeMentions(view, text);
  const byPlace = await sumTotals(view, { places: [...places, isNamed], rank });
  if (byPlace === (await sumTotals(view, { places, rank }))) return undefined;

  const inSummary = allOf([await isOpenToRead(view), summaryMentions(view, 'findings', text)]);
  const summarised = sql`select resource_id from findings where ${inSummary}`;
  const some = await view.cached(['findings'], sql`${summarised} limit 1`);
  const tests = [
    mentions(view, ['resources.name'], text),
    byPlace > 0 ? view.inPlaces('resources.place_id + 0', [isNamed]) : undefined,
    some.length > 0 ? sql<boolean>`resources.id + 0 in (${summarised})` : undefined,
  ];
  return sql`(${sql.join(tests.filter(isGiven), sql` or `)})`;
}

export async function matching(view: View, filter: Filter, deleted = false): Promise<Matching> {
  const { q, problem, name, labels, rule, muted, severity } = filter;
  const asksOfFindings = rule !== undefined || muted === true;
  const places = placeConditions(filter);
  const rank = rankCondition(
    { ...filter, severity: asksOfFindings ? undefined : severity },
    deleted,
  );
  const labelSets = await findLabelSets(view, labels);
  const others = [
    ...identityConditions(view, { name }),
    labelSets && hasLabelSet(view, labelSets),
    problem === undefined ? undefined : await problemCondition(view, problem),
    asksOfFindings ? await findingCondition(view, filter) : undefined,
    q ? await textCondition(view, q, { places, rank }) : undefined,
  ];
  return { places, rank, others: others.filter(isGiven), labelSets };
}

/** The whole filter as a test of the index of labels. Undefined if that lacks something it asks. */
export function labelIndexCondition(
  view: View,
  { places, others, labelSets }: Matching,
  query: ResourceQuery,
): Condition | undefined {
  if (!labelSets || others.length > 1 || asksOfStatus(query) || query.severity) return undefined;
  return allOf([
    sql`resources.label_set in (${labelSets})`,
    view.inPlaces('resources.place_id + 0', places),
    query.deleted ? undefined : sql`resources.deleted_at is null`,
  ]);
}

/** Adding zero keeps SQLite from starting at the index of places. PostgreSQL has statistics. */
export function matchCondition(
  view: View,
  { places, rank, others }: Matching,
  startsAtPlaces: boolean,
): Condition {
  const mayStartAtPlaces = startsAtPlaces || view.dialect.name === 'postgres';
  const column = mayStartAtPlaces ? 'resources.place_id' : 'resources.place_id + 0';
  return allOf([view.inPlaces(column, places), rank, ...others]);
}
