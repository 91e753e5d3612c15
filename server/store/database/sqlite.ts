// The SQLite driver ships its binaries for every platform in its package, so installing needs no
// compiler and no install script. It has the API of `node:sqlite`, which Node 20 lacks. `libsql` also
// ships binaries, but of a SQLite before 3.51.3, which can lose commits when two connections write.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToOthers, setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { sql, SqliteDialect } from 'kysely';
import type { Kysely, SqliteDatabase, SqliteStatement } from 'kysely';
import { LRUCache } from 'lru-cache';
import { connect, transact } from './connection';
import { explainSqliteError, refuseNetworkVolume, sqliteCodeOf, sqlitePath } from './data-folder';
import type { Database, Dialect, Lock, Tx } from './database';
import { createPrivateFile, tryLockFile } from './file-lock';
import type { Tables } from './tables';
import { digest, storableValue } from './text';

/** Each update rewrites several whole pages, but a smaller one would often hold just one object. */
const PAGE_SIZE = 8192;
/** With a longer write-ahead log, a page that changes often is copied to the file less often. */
const LOG_SIZE = 32 * 2 ** 20;
/** SQLite blocks the thread while it waits for a lock, so the long wait is made of short ones. */
const BLOCKING_WAIT = 10;
const LONGEST_WAIT = 60_000;
const PAGES_FREED_A_STEP = 256;
/** SQLite cannot notify, so readers ask whether anything was committed. */
const POLL_INTERVAL = 50;

function prepare(file: DatabaseSyncInstance, text: string): SqliteStatement {
  const statement = file.prepare(text);
  return {
    reader: statement.columns().length > 0,
    run: (parameters) => statement.run(...parameters),
    all: (parameters) => statement.all(...parameters) as unknown[],
    iterate: (parameters) => statement.iterate(...parameters),
  };
}

/** The driver as Kysely expects it. Preparing a statement takes longer than running most of ours. */
function withStatementCache(file: DatabaseSyncInstance): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod: (text) => prepare(file, text),
  });
  return { prepare: (text) => statements.memo(text), close: () => file.close() };
}

/** There is one connection, so whatever runs on `database` is part of the open transaction. */
function sqliteDialect(database: SqliteDatabase): Dialect {
  return {
    name: 'sqlite',
    // One row at a time is quickest: to undo a statement of many, SQLite first copies its pages.
    async insert(_, { head, rows, tail }) {
      const statement = database.prepare(
        `${head} values (${rows[0]?.map(() => '?').join()}) ${tail}`,
      );
      for (const row of rows) statement.run(row);
    },
    among: (value, list) =>
      sql`${value} in (select value from json_each(${JSON.stringify(list.map(storableValue))}))`,
    position: (text, part) => sql`instr(${text}, ${part})`,
    like: sql`like`,
  };
}

function readPragma(file: DatabaseSyncInstance, name: string): number {
  return (file.prepare(`pragma ${name}`).get() as Record<string, number>)[name] ?? 0;
}

function configure(file: DatabaseSyncInstance): void {
  if (readPragma(file, 'page_count') === 0) {
    file.exec(`
      pragma page_size = ${PAGE_SIZE};
      pragma auto_vacuum = incremental;
      pragma journal_mode = wal`);
  }
  // Temporary data stays in memory, because a container's file system may be read-only.
  file.exec(`
    pragma synchronous = normal;
    pragma foreign_keys = on;
    pragma temp_store = memory;
    pragma cache_size = -32000;
    pragma wal_autocheckpoint = ${LOG_SIZE / PAGE_SIZE};
    pragma journal_size_limit = ${2 * LOG_SIZE}`);
}

async function patiently<T>(path: string, attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + LONGEST_WAIT;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const waits = sqliteCodeOf(error) === 'SQLITE_BUSY' && performance.now() < deadline;
      if (!waits) throw explainSqliteError(error, path);
      await sleep(1);
    }
  }
}

class SqliteFile implements Database {
  private readonly pool: Kysely<Tables>;
  private readonly dialect: Dialect;

  constructor(
    private readonly dir: string,
    readonly label: string,
    private readonly file: DatabaseSyncInstance,
  ) {
    const database = withStatementCache(file);
    this.pool = connect(new SqliteDialect({ database }));
    this.dialect = sqliteDialect(database);
  }

  read<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    return this.transact('begin', work);
  }

  write<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    return this.transact('begin immediate', work);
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
    const timer = setInterval(wake, POLL_INTERVAL).unref();
    return () => clearInterval(timer);
  }

  async exceeds(bytes: number): Promise<boolean> {
    const pages = await this.read(
      async () => readPragma(this.file, 'page_count') - this.freePages(),
    );
    return pages * readPragma(this.file, 'page_size') > bytes;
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
    const checkpoint = sql`pragma wal_checkpoint(truncate)`;
    await patiently(this.label, () => checkpoint.execute(this.pool));
  }

  /** Takes the connection first, and so waits for the transactions that were begun. */
  close(): Promise<void> {
    return this.pool.connection().execute(async () => {
      if (!this.file.isOpen) return;
      try {
        // The driver closes the file only once its statements are collected, which may be never.
        this.file.exec('pragma wal_checkpoint(truncate)');
      } catch {
        // Nothing is lost: whoever opens the database next reads the log.
      }
      this.file.close();
    });
  }

  private transact<T>(begin: string, work: (tx: Tx) => Promise<T>): Promise<T> {
    const { label, pool, dialect } = this;
    return patiently(label, () => transact(pool, begin, (db) => work({ db, dialect })));
  }

  private freePages(): number {
    return readPragma(this.file, 'freelist_count');
  }
}

export function openSqlite(dir: string): Promise<Database> {
  const path = sqlitePath(dir);
  return patiently(path, () => {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    refuseNetworkVolume(dir);
    createPrivateFile(path);
    const file = new DatabaseSync(path, { timeout: BLOCKING_WAIT });
    try {
      configure(file);
    } catch (error) {
      file.close();
      throw error;
    }
    return new SqliteFile(dir, path, file);
  });
}
