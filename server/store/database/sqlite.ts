import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToOthers, setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { sql, SqliteDialect } from 'kysely';
import type { Kysely, SqliteDatabase, SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, connect, transact } from './connection';
import { explainSqliteError, refuseNetworkVolume, sqlitePath } from './data-folder';
import type { Database, Dialect, Insertion, Lock, Tx } from './database';
import { createPrivateFile, tryLockFile } from './file-lock';
import { Checkpointer } from './sqlite-checkpointer';
import type { Tables } from './tables';
import { digest, storableValue } from './text';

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

const POLL_INTERVAL = 20;
/** A listener whose read failed gets another chance, even if nothing more is written. */
const MOST_QUIET_POLLS = 50;

/** Calls back after a write by this or any other connection. Returns how to stop. */
export function pollForChanges(file: Sqlite.Database, wake: () => void): () => void {
  const byOthers = file.prepare('pragma data_version').pluck();
  const byUs = file.prepare('select total_changes()').pluck();
  const readStamp = (): string | undefined => {
    try {
      return `${String(byOthers.get())} ${String(byUs.get())}`;
    } catch {
      // The listener's own read meets the same fault, and deals with it.
      return undefined;
    }
  };

  let lastStamp: string | undefined;
  let quietPolls = 0;
  const poll = (): void => {
    const stamp = readStamp();
    if (stamp === lastStamp && ++quietPolls < MOST_QUIET_POLLS) return;
    lastStamp = stamp;
    quietPolls = 0;
    wake();
  };
  const timer = setInterval(poll, POLL_INTERVAL).unref();
  return () => clearInterval(timer);
}

/** Each update rewrites several whole pages, but a smaller one would often hold just one object. */
const PAGE_SIZE = 8192;
/** A longer log writes a page that changes often to the file less often. */
const LOG_SIZE = 32 * 2 ** 20;
/** Reached only if the checkpointer fails, or by one very large transaction. */
const LONGEST_LOG = 4 * LOG_SIZE;
/** SQLite blocks the thread while it waits for a lock, so the long wait is made of short ones. */
const BLOCKING_WAIT = 10;
const LONGEST_WAIT = 60_000;
const PAGES_FREED_A_STEP = 256;

/** A database keeps the page size that it was created with. */
function pagesIn(bytes: number, file: Sqlite.Database): number {
  return bytes / Number(file.pragma('page_size', { simple: true }));
}

function configure(file: Sqlite.Database): void {
  if (file.pragma('page_count', { simple: true }) === 0) {
    file.pragma(`page_size = ${PAGE_SIZE}`);
    file.pragma('auto_vacuum = incremental');
    file.pragma('journal_mode = wal');
  }
  file.pragma('synchronous = normal');
  file.pragma('foreign_keys = on');
  // The container's file system may be read-only, with no folder for temporary files.
  file.pragma('temp_store = memory');
  file.pragma('cache_size = -32000');
  file.pragma(`wal_autocheckpoint = ${pagesIn(LONGEST_LOG, file)}`);
  file.pragma(`journal_size_limit = ${3 * LOG_SIZE}`);
}

async function patiently<T>(path: string, attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + LONGEST_WAIT;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const waits = codeOf(error).startsWith('SQLITE_BUSY') && performance.now() < deadline;
      if (!waits) throw explainSqliteError(error, path);
      await sleep(1);
    }
  }
}

class SqliteFile implements Database {
  private readonly pool: Kysely<Tables>;
  private readonly dialect: Dialect;
  private readonly checkpointer: Checkpointer;

  constructor(
    private readonly dir: string,
    readonly label: string,
    private readonly file: Sqlite.Database,
  ) {
    const database = withStatementCache(file);
    this.pool = connect(new SqliteDialect({ database }));
    this.dialect = sqliteDialect(database);
    this.checkpointer = new Checkpointer(file, pagesIn(LOG_SIZE, file));
  }

  read<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    return this.transact('begin', work);
  }

  async write<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    await this.checkpointer.idle;
    const result = await this.transact('begin immediate', work);
    // The commit stands, so it must not be reported as failed.
    await this.betweenTransactions(() => this.checkpointer.startIfDue()).catch(() => undefined);
    return result;
  }

  async tryLock(name: string): Promise<Lock | undefined> {
    const folder = join(this.dir, 'locks');
    const release = await patiently(folder, () => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      return tryLockFile(join(folder, `${digest(name)}.lock`));
    });
    return release && { lost: new Promise(() => undefined), release: async () => release() };
  }

  watch(wake: () => void): () => void {
    return pollForChanges(this.file, wake);
  }

  async exceeds(bytes: number): Promise<boolean> {
    const pages = await this.read(async () => this.count('page_count') - this.freePages());
    return pages * this.count('page_size') > bytes;
  }

  async compact(): Promise<void> {
    if ((await this.read(async () => this.freePages())) === 0) return;
    const step = async (): Promise<boolean> => {
      const before = this.freePages();
      this.file.exec(`pragma incremental_vacuum(${PAGES_FREED_A_STEP})`);
      return this.freePages() < before;
    };
    while (await this.write(step)) await yieldToOthers();
    // The file shrinks only at a checkpoint, which cannot run within a transaction.
    await this.checkpointer.idle;
    const checkpoint = sql`pragma wal_checkpoint(truncate)`;
    await patiently(this.label, () => checkpoint.execute(this.pool));
  }

  async close(): Promise<void> {
    await this.betweenTransactions(async () => {
      await this.checkpointer.stop();
      this.file.close();
    });
  }

  private betweenTransactions(work: () => void | Promise<void>): Promise<void> {
    return this.pool.connection().execute(async () => work());
  }

  private transact<T>(begin: string, work: (tx: Tx) => Promise<T>): Promise<T> {
    const { label, pool, dialect } = this;
    return patiently(label, () => transact(pool, begin, (db) => work({ db, dialect })));
  }

  private freePages(): number {
    return this.count('freelist_count');
  }

  private count(pragma: string): number {
    return Number(this.file.pragma(pragma, { simple: true }));
  }
}

export function openSqlite(dir: string): Promise<Database> {
  const path = sqlitePath(dir);
  return patiently(path, () => {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    refuseNetworkVolume(dir);
    createPrivateFile(path);
    const file = new Sqlite(path, { timeout: BLOCKING_WAIT });
    try {
      configure(file);
    } catch (error) {
      file.close();
      throw error;
    }
    return new SqliteFile(dir, path, file);
  });
}
