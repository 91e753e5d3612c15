import { sql } from 'kysely';
import { UserError } from '@/server/common/user-error';
import type { Database, Tx } from '../database/database';
import { tryLockSource } from '../sources/locks';
import { MIGRATIONS } from './migrations';
import type { Migration } from './migrations';

async function tableNames({ db, dialect }: Tx): Promise<string[]> {
  const query =
    dialect.name === 'sqlite'
      ? sql<{ name: string }>`select name from sqlite_schema where type = 'table'`
      : sql<{ name: string }>`
          select tablename as name from pg_tables where schemaname = current_schema()`;
  return (await query.execute(db)).rows.map(({ name }) => name);
}

async function appliedMigrations(tx: Tx, label: string): Promise<string[]> {
  const tables = await tableNames(tx);
  if (tables.length === 0) return [];
  if (!tables.includes('crosscheck_migrations')) {
    throw new UserError(`${label} holds another program's tables. Give Crosscheck its own.`);
  }
  const rows = await tx.db.selectFrom('crosscheck_migrations').select('name').execute();
  const unknown = rows.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown) {
    throw new UserError(
      `${label} was written by a newer Crosscheck (migration ${unknown.name}). ` +
        'It was left as it is: upgrade Crosscheck, or use another database.',
    );
  }
  return rows.map(({ name }) => name);
}

async function isBeingCollectedInto(database: Database): Promise<boolean> {
  const sources = await database.read(({ db }) => db.selectFrom('sources').select('key').execute());
  for (const { key } of sources) {
    const lock = await tryLockSource(database, key);
    if (!lock) return true;
    await lock.release();
  }
  return false;
}

/** A release does not start again on a database that a later one has migrated. */
export async function refuseIfOlderReleaseRuns(database: Database): Promise<void> {
  const applied = await database.read((tx) => appliedMigrations(tx, database.label));
  const isOlder = applied.length > 0 && applied.length < Object.keys(MIGRATIONS).length;
  if (!isOlder || !(await isBeingCollectedInto(database))) return;
  throw new UserError(
    `An older Crosscheck is running on ${database.label}, which this one would have to upgrade. ` +
      'It was left as it is: use that release, or upgrade the one that is running first.',
  );
}

/** Kysely's migrator is not used: on SQLite it takes no lock, and can stop half way. */
export async function migrate(database: Database): Promise<void> {
  const pending = async (tx: Tx): Promise<[string, Migration][]> => {
    const applied = await appliedMigrations(tx, database.label);
    return Object.entries(MIGRATIONS).filter(([name]) => !applied.includes(name));
  };
  if ((await database.read(pending)).length === 0) return;

  await database.write(async (tx) => {
    if (tx.dialect.name === 'postgres') {
      await sql`select pg_advisory_xact_lock(hashtext('crosscheck migrations'))`.execute(tx.db);
    }
    await sql`create table if not exists crosscheck_migrations (name text primary key)`.execute(
      tx.db,
    );
    for (const [name, apply] of await pending(tx)) {
      await apply(tx);
      await tx.db.insertInto('crosscheck_migrations').values({ name }).execute();
    }
  });
}
