import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { groupBy } from '@/lib/model/group-by';
import type { Trouble } from '@/lib/problems/trouble';
import { isIn } from '../database/bulk';
import type { Tx } from '../database/database';
import type { TroubleRow } from '../database/tables';
import { fromJson } from '../database/text';

export const troubleOf = (row: Pick<TroubleRow, 'trouble'>): Trouble =>
  fromJson<Trouble>(row.trouble);

/** By the id of the resource's row. */
export async function loadOpenTroubles(tx: Tx, ids: number[]): Promise<Map<number, TroubleRow[]>> {
  if (ids.length === 0) return new Map();
  const rows = await tx.db
    .selectFrom('troubles')
    .selectAll()
    .where(isIn(tx, 'resource_id', ids))
    .where('closed_at', 'is', null)
    .execute();
  return groupBy(rows, (row) => row.resource_id);
}

/** The id that a problem has now. It has another once it turns out to be part of a deeper one. */
export function presentId(id: string): RawBuilder<string> {
  return sql`(select coalesce(merged_into, id) from problems where id = ${id})`;
}

/** Selects the resources that have a problem or, once it has closed, those that had it. */
export function membersOf(id: string): RawBuilder<number> {
  return sql`select resource_id from troubles where problem = ${presentId(id)}
    and (closed_at is null or not exists
      (select 1 from troubles where problem = ${presentId(id)} and closed_at is null))`;
}
