import { sql } from 'kysely';
import type { Kysely } from 'kysely';
import type { Tables } from './tables';

/** Larger tables are sampled, because every collector asks for the size often. */
const MOST_WEIGHED = 16 * 2 ** 20;

interface StoredTable {
  name: string;
  /** With its indexes and free space. */
  size: number;
}

async function weighRows(db: Kysely<Tables>, { name, size }: StoredTable): Promise<number> {
  const share = Math.min(1, MOST_WEIGHED / size);
  const { rows } = await sql<{ weight: number | null }>`
    select sum(pg_column_size(stored.*)) as weight
    from ${sql.table(name)} as stored tablesample system (${100 * share}) repeatable (0)`.execute(
    db,
  );
  return (rows[0]?.weight ?? 0) / share;
}

/** Files do not shrink when rows go, so where they are too large the rows themselves are weighed. */
export async function takesMoreThan(db: Kysely<Tables>, bytes: number): Promise<boolean> {
  const { rows: tables } = await sql<StoredTable>`
    select tablename as name, pg_total_relation_size(quote_ident(tablename)) as size
    from pg_tables where schemaname = current_schema()`.execute(db);
  if (tables.reduce((sum, { size }) => sum + size, 0) <= bytes) return false;
  let weight = 0;
  for (const table of tables) weight += await weighRows(db, table);
  return weight > bytes;
}
