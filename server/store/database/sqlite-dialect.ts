import { sql } from 'kysely';
import type { SqliteDatabase } from 'kysely';
import type { Dialect, Insertion } from './database';
import { storableValue } from './text';

/** For a statement of several rows, SQLite first copies each page that it changes, to be able to undo it. */
function insertOneByOne(database: SqliteDatabase, { head, rows, tail }: Insertion): void {
  const placeholders = rows[0]?.map(() => '?').join();
  const statement = database.prepare(`${head} values (${placeholders}) ${tail}`);
  for (const row of rows) statement.run(row);
}

/** There is one connection, so whatever runs on `database` is part of the open transaction. */
export function sqliteDialect(database: SqliteDatabase): Dialect {
  return {
    name: 'sqlite',
    insert: async (_, insertion) => insertOneByOne(database, insertion),
    among: (value, list) =>
      sql`${value} in (select value from json_each(${JSON.stringify(list.map(storableValue))}))`,
    position: (text, part) => sql`instr(${text}, ${part})`,
    like: sql`like`,
  };
}
