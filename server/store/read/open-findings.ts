import { sql } from 'kysely';
import type { Condition } from '../database/database';
import type { View } from './view';

const MANY = 4000;

export const IS_OPEN = sql<boolean>`closed_at is null`;

export async function hasManyFindings({ db }: View): Promise<boolean> {
  const beyond = sql`select 1 from findings where ${IS_OPEN} limit 1 offset ${MANY}`;
  return (await beyond.execute(db)).rows.length > 0;
}

/**
 * `IS_OPEN`, for a query that reads the rows and not only the index. SQLite would fetch them place
 * by place. By resource is nearer the order in which they are stored, and ten times as quick.
 */
export async function isOpenToRead(view: View): Promise<Condition> {
  const goesByResource = view.dialect.name === 'sqlite' && (await hasManyFindings(view));
  return goesByResource ? sql`resource_id > 0 and closed_at + 0 is null` : IS_OPEN;
}
