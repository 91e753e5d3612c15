import { sql } from 'kysely';
import type { Filter } from '@/lib/api/queries';
import type { Condition } from '../database/database';
import {
  findingConditions,
  identityConditions,
  isGiven,
  mentions,
  placeConditions,
  placeMentions,
  rankCondition,
  summaryMentions,
} from './filters';
import { hasManyFindings } from './open-findings';
import { allOf } from './view';
import type { View } from './view';

const FEW_NAMES = 2000;

/** A table with a row for each finding. */
type Table = 'findings' | 'problem_members';

function ofResource(table: Table, condition: Condition): Condition {
  const isOwner = sql`resources.id = ${sql.ref(`${table}.resource_id`)}`;
  return sql`exists (select 1 from resources where ${isOwner} and ${condition})`;
}

/** Among many findings, one search of all names is quicker than fetching the resource of each. */
async function nameCondition(view: View, table: Table, text: string): Promise<Condition> {
  const inName = mentions(view, ['resources.name'], text);
  if (!(await hasManyFindings(view))) return ofResource(table, inName);
  const named = sql<{ id: number }>`select id from resources where ${inName} limit ${FEW_NAMES}`;
  const ids = (await view.cached(['sources'], named)).map(({ id }) => id);
  if (ids.length === FEW_NAMES) return ofResource(table, inName);
  return view.dialect.among(sql`${sql.ref(`${table}.resource_id`)} + 0`, ids);
}

async function textCondition(view: View, table: Table, text: string): Promise<Condition> {
  return sql`(${view.inPlaces(`${table}.place_id + 0`, [placeMentions(view, text)])}
    or ${summaryMentions(view, table, text)} or ${await nameCondition(view, table, text)})`;
}

/** Rule, severity and text are asked of the row itself, and the rest of its resource. */
export async function rowConditions(view: View, table: Table, filter: Filter): Promise<Condition> {
  const { q } = filter;
  const rank = rankCondition({ ...filter, severity: undefined }, true);
  const resource = [...identityConditions(view, filter), rank].filter(isGiven);
  return allOf([
    view.inPlaces(`${table}.place_id + 0`, placeConditions(filter)),
    ...findingConditions(table, filter),
    resource.length > 0 ? ofResource(table, allOf(resource)) : undefined,
    q ? await textCondition(view, table, q) : undefined,
  ]);
}
