import { CompiledQuery, sql } from 'kysely';
import type { Insertable } from 'kysely';
import type { Condition, Dialect, Tx } from './database';
import type { Tables } from './tables';
import { storableValue } from './text';

/** Few sizes, so that few statements are prepared. */
const CHUNK_SIZES = { sqlite: [64, 8, 1], postgres: [512, 64, 8, 1] };

const statements = new Map<string, string>();

function valuesClause(dialect: Dialect, rows: number, width: number): string {
  const tuple = (row: number): string[] =>
    Array.from({ length: width }, (_, column) => dialect.placeholder(row * width + column + 1));
  return Array.from({ length: rows }, (_, row) => `(${tuple(row).join()})`).join();
}

function insertStatement(
  dialect: Dialect,
  table: string,
  columns: string[],
  rows: number,
  suffix: string,
): string {
  const key = `${dialect.name} ${table} ${columns.join()} ${rows} ${suffix}`;
  const known = statements.get(key);
  if (known) return known;
  const values = valuesClause(dialect, rows, columns.length);
  const statement = `insert into ${table} (${columns.join()}) values ${values} ${suffix}`;
  statements.set(key, statement);
  return statement;
}

function valuesOf(rows: readonly object[], columns: string[]): unknown[] {
  const values = new Array<unknown>(rows.length * columns.length);
  let position = 0;
  for (const row of rows as Record<string, unknown>[]) {
    for (const column of columns) values[position++] = storableValue(row[column]);
  }
  return values;
}

/**
 * Inserts rows that all have the same columns, many to a statement. It writes the SQL itself
 * because building a syntax tree for each value costs more than storing it.
 */
export async function insertRows<Name extends keyof Tables, Returned = never>(
  { db, dialect }: Tx,
  table: Name,
  rows: readonly Insertable<Tables[Name]>[],
  suffix = '',
): Promise<Returned[]> {
  const columns = Object.keys(rows[0] ?? {});
  const returned: Returned[] = [];
  let start = 0;
  for (const size of CHUNK_SIZES[dialect.name]) {
    if (start + size > rows.length) continue;
    const query = CompiledQuery.raw(insertStatement(dialect, table, columns, size, suffix));
    for (; start + size <= rows.length; start += size) {
      const parameters = valuesOf(rows.slice(start, start + size), columns);
      const result = await db.executeQuery<Returned>({ ...query, parameters });
      returned.push(...result.rows);
    }
  }
  return returned;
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
  const suffix = `on conflict (${key.join()}) do update set ${assignments.join()}`;
  if (tx.dialect.name === 'sqlite') return void (await insertRows(tx, table, rows, suffix));
  // PostgreSQL refuses a statement that changes one row twice.
  const distinct = new Map(rows.map((row) => [key.map((column) => row[column]).join('\0'), row]));
  await insertRows(tx, table, [...distinct.values()], suffix);
}

export function isIn(tx: Tx, column: string, list: readonly (string | number)[]): Condition {
  return tx.dialect.among(sql.ref(column), list);
}
