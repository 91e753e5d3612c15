// Small pieces of SQL that every subject of the store needs.
import { sql } from 'kysely';
import type { Expression, Insertable } from 'kysely';
import type { TimelineQuery } from '@/lib/api/queries';
import type { Condition, Tx } from './database';
import type { Tables } from './tables';
import { storableValue } from './text';

/**
 * Inserts rows that all have the same columns. It writes the SQL itself because building a syntax
 * tree for each value costs more than storing it.
 */
export async function insertRows<Name extends keyof Tables>(
  { db, dialect }: Tx,
  table: Name,
  rows: readonly Insertable<Tables[Name]>[],
  tail = '',
): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const valuesOf = (row: Record<string, unknown>): unknown[] =>
    columns.map((column) => storableValue(row[column]));
  const head = `insert into ${table} (${columns.join()})`;
  await dialect.insert(db, { head, rows: rows.map(valuesOf), tail });
}

type Column<Name extends keyof Tables> = keyof Insertable<Tables[Name]> & string;

/**
 * Inserts rows or replaces those with the same key. Of several with one key, the last counts.
 * Naming the columns that can differ spares the indexes of the others.
 */
export async function upsertRows<Name extends keyof Tables>(
  tx: Tx,
  table: Name,
  key: Column<Name>[],
  rows: readonly Insertable<Tables[Name]>[],
  replaced = Object.keys(rows[0] ?? {}) as Column<Name>[],
): Promise<void> {
  const assignments = replaced
    .filter((column) => !key.includes(column))
    .map((column) => `${column} = excluded.${column}`);
  const tail = `on conflict (${key.join()}) do update set ${assignments.join()}`;
  if (tx.dialect.name === 'sqlite') return insertRows(tx, table, rows, tail);
  // PostgreSQL refuses a statement that changes one row twice.
  const distinct = new Map(rows.map((row) => [key.map((column) => row[column]).join('\0'), row]));
  await insertRows(tx, table, [...distinct.values()], tail);
}

export async function deleteRows<Name extends keyof Tables>(
  tx: Tx,
  table: Name,
  column: Column<Name>,
  values: readonly (string | number)[],
): Promise<void> {
  if (values.length === 0) return;
  await sql`delete from ${sql.table(table)} where ${isIn(tx, column, values)}`.execute(tx.db);
}

export function isIn(tx: Tx, column: string, list: readonly (string | number)[]): Condition {
  return tx.dialect.among(sql.ref(column), list);
}

/**
 * A column, in a form that keeps SQLite from starting at its index. SQLite has no statistics here, and
 * takes any `in (…)` for a short list. Each use has a test in query-plans.test.ts.
 */
export function unindexed({ dialect }: Tx, column: string): Expression<unknown> {
  return dialect.name === 'sqlite' ? sql`${sql.ref(column)} + 0` : sql.ref(column);
}

export function allOf(conditions: (Condition | undefined)[]): Condition {
  const given = conditions.filter((condition) => condition !== undefined);
  return given.length === 0 ? sql`1 = 1` : sql`(${sql.join(given, sql` and `)})`;
}

/** Whether any of the columns holds the text, in which `%` and `_` are ordinary characters. */
export function mentions({ dialect }: Tx, columns: string[], text: string): Condition {
  const escaped = text.replace(/[\\%_]/g, '\\$&');
  const tests = columns.map(
    (column) => sql`${sql.ref(column)} ${dialect.like} ${`%${escaped}%`} escape '\\'`,
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

export async function countRows(
  { db }: Tx,
  table: keyof Tables,
  where: Condition,
): Promise<number> {
  const counted = sql<{
    total: number;
  }>`select count(*) as total from ${sql.table(table)} where ${where}`;
  return (await counted.execute(db)).rows[0]?.total ?? 0;
}

/** That the stretch between two columns overlaps the range. A null end is open. */
export function overlapsRange(start: string, end: string, { from, to }: TimelineQuery): Condition {
  return allOf([
    from ? sql`(${sql.raw(end)} is null or ${sql.raw(end)} >= ${Date.parse(from)})` : undefined,
    to ? sql`${sql.ref(start)} <= ${Date.parse(to)}` : undefined,
  ]);
}
