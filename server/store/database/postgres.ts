// The store on PostgreSQL, which any number of processes may share. An advisory lock gives each
// source one writer, and LISTEN tells the readers of each commit.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CompiledQuery, PostgresDialect, sql } from 'kysely';
import type { Kysely } from 'kysely';
import pg from 'pg';
import { Throttle } from '@/server/common/throttle';
import { UserError } from '@/server/common/user-error';
import { connect, transact } from './connection';
import { COMMIT_CHANNEL } from './database';
import type { Database, Dialect, Insertion, Lock, Tx } from './database';
import { explainPostgresError, openPool, openSession } from './postgres-connections';
import type { Session } from './postgres-connections';
import { takesMoreThan } from './postgres-size';
import { connectFirst, waysToConnect } from './postgres-tls';
import type { Tables } from './tables';
import { storableValue } from './text';

const RECONNECT_INTERVAL = 500;
/** Every process hears of every cluster's commits, and answers each wake with a query. */
const WAKE_INTERVAL = 25;

/**
 * JIT is off because compiling takes longer than running any of our queries. The default page cost
 * assumes a spinning disk, and makes the planner scan the resources where an index would be faster.
 */
const BEGIN_READING = `begin isolation level repeatable read read only;
  set local jit = off; set local random_page_cost = 1.1`;

/** PostgreSQL takes 65,535 parameters. */
const ROWS_A_STATEMENT = 512;

function placeholders(rows: unknown[][]): string {
  let position = 0;
  return rows.map((row) => `(${row.map(() => `$${++position}`).join()})`).join();
}

/** Many rows to a statement, because each statement costs a round trip. */
async function insertInChunks(db: Kysely<Tables>, { head, rows, tail }: Insertion): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const chunk = rows.slice(start, start + ROWS_A_STATEMENT);
    const statement = `${head} values ${placeholders(chunk)} ${tail}`;
    await db.executeQuery(CompiledQuery.raw(statement, chunk.flat()));
  }
}

const dialect: Dialect = {
  name: 'postgres',
  insert: insertInChunks,
  among: (value, list) => sql`${value} = any(${list.map(storableValue)})`,
  position: (text, part) => sql`strpos(${text}, ${part})`,
  like: sql`ilike`,
};

/** Counts and ids come as text by default, in case they are too large for a number. Ours are not. */
function numberTypes(): pg.CustomTypesConfig {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  return types;
}

class PostgresServer implements Database {
  private readonly pool: Kysely<Tables>;
  private readonly sessions = new Set<Session>();

  constructor(
    private readonly ways: pg.ClientConfig[],
    readonly label: string,
  ) {
    this.pool = connect(new PostgresDialect({ pool: openPool(ways) }));
  }

  read<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    return this.transact(BEGIN_READING, work);
  }

  write<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
    // A writer that hangs must not keep a standby, or every other source, waiting for its locks.
    const begin = `begin isolation level read committed;
      set local idle_in_transaction_session_timeout = '60s'`;
    return this.transact(begin, work);
  }

  tryLock(name: string): Promise<Lock | undefined> {
    return this.explaining(async () => {
      const session = await this.openSession();
      const { rows } = await session.client.query<{ taken: boolean }>(
        'select pg_try_advisory_lock(hashtextextended(current_schema() || $1, 0)) as taken',
        [name],
      );
      if (rows[0]?.taken) return { lost: session.broken, release: () => this.endSession(session) };
      await this.endSession(session);
      return undefined;
    });
  }

  watch(wake: () => void, channel = COMMIT_CHANNEL): () => void {
    const stopper = new AbortController();
    const waking = new Throttle(
      WAKE_INTERVAL,
      async () => wake(),
      () => undefined,
    );
    void this.keepListening(channel, () => waking.request(), stopper.signal);
    return () => {
      stopper.abort();
      waking.stop();
    };
  }

  exceeds(bytes: number): Promise<boolean> {
    return this.read(({ db }) => takesMoreThan(db, bytes));
  }

  /** Autovacuum does this. */
  async compact(): Promise<void> {}

  async close(): Promise<void> {
    await Promise.all([...this.sessions].map((session) => this.endSession(session)));
    await this.pool.destroy();
  }

  private async keepListening(
    channel: string,
    wake: () => void,
    signal: AbortSignal,
  ): Promise<void> {
    const stopped = once(signal, 'abort');
    while (!signal.aborted) {
      const session = await this.openSession().catch(() => undefined);
      if (session) {
        session.client.on('notification', wake);
        // Whatever was committed while nobody listened is found by waking once.
        const listening = session.client.query(`listen ${channel}`).then(wake);
        await listening.then(() => Promise.race([session.broken, stopped])).catch(() => undefined);
        await this.endSession(session);
      }
      await sleep(RECONNECT_INTERVAL, undefined, { ref: false });
    }
  }

  private async openSession(): Promise<Session> {
    const session = await connectFirst(this.ways, openSession);
    this.sessions.add(session);
    return session;
  }

  private endSession(session: Session): Promise<void> {
    this.sessions.delete(session);
    return session.close();
  }

  private transact<T>(begin: string, work: (tx: Tx) => Promise<T>): Promise<T> {
    return this.explaining(() => transact(this.pool, begin, (db) => work({ db, dialect })));
  }

  private async explaining<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw explainPostgresError(error, this.label);
    }
  }
}

export function openPostgres(connectionString: string): Database {
  const url = URL.canParse(connectionString) ? new URL(connectionString) : undefined;
  if (!url || !['postgres:', 'postgresql:'].includes(url.protocol)) {
    throw new UserError('--database-url must look like postgres://USER:PASSWORD@HOST/DATABASE.');
  }
  const ways = waysToConnect(url).map((way) => ({
    ...way,
    application_name: 'crosscheck',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    types: numberTypes(),
  }));
  return new PostgresServer(ways, `PostgreSQL at ${url.host}${url.pathname}`);
}
