import type Sqlite from 'better-sqlite3';
import type { SqliteDatabase, SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';

/** Rows are fetched as arrays, because JavaScript makes objects much faster than the driver does. */
function prepare(file: Sqlite.Database, text: string): SqliteStatement {
  const statement = file.prepare(text);
  // The driver reads arguments faster than the items of an array.
  const run: SqliteStatement['run'] = (parameters) => statement.run(...parameters);
  if (!statement.reader) return { reader: false, run, all: () => [], iterate: () => [].values() };
  const names = statement.columns().map(({ name }) => name);
  const template = Object.fromEntries(names.map((name) => [name, null]));
  const toRow = (values: unknown): unknown => {
    const row: Record<string, unknown> = { ...template };
    names.forEach((name, i) => (row[name] = (values as unknown[])[i]));
    return row;
  };
  const all = (parameters: readonly unknown[]): unknown[] => statement.all(parameters).map(toRow);
  statement.raw();
  return {
    reader: true,
    all,
    iterate: (parameters) => all(parameters).values(),
    run,
  };
}

export function withStatementCache(file: Sqlite.Database): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod: (text) => prepare(file, text),
  });
  return { prepare: (text) => statements.memo(text), close: () => file.close() };
}
