// Transactions borrow a connection from a pool. A lock or a LISTEN needs one of its own, a session.
import type { PostgresPool } from 'kysely';
import pg from 'pg';
import { messageOf, UserError } from '@/server/common/user-error';
import { codeOf } from './connection';
import { connectFirst } from './postgres-tls';

/** A pool connects in one way only, so there is one for each. Usually all but one stay empty. */
export function openPool(ways: pg.ClientConfig[]): PostgresPool {
  const pools = ways.map((way) => {
    const pool = new pg.Pool({ ...way, max: 10, query_timeout: 120_000 });
    // A connection that breaks fails its query, if it has one, and the pool makes another.
    pool.on('error', () => undefined);
    pool.on('connect', (client) => client.on('error', () => undefined));
    return pool;
  });
  return {
    connect: () =>
      pools.find(({ idleCount }) => idleCount > 0)?.connect() ??
      connectFirst(pools, (pool) => pool.connect()),
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}

const PING_INTERVAL = 5000;
/** The server too must notice a dead peer, or its locks would be held for hours. */
const SERVER_KEEPALIVE =
  'set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3';

export interface Session {
  client: pg.Client;
  /** Resolves when the connection has broken or gone silent, but not after `close`. */
  broken: Promise<void>;
  close(): Promise<void>;
}

export async function openSession(config: pg.ClientConfig): Promise<Session> {
  const client = new pg.Client({ ...config, query_timeout: 2 * PING_INTERVAL });
  let closed = false;
  let ping: NodeJS.Timeout | undefined;
  const close = async (): Promise<void> => {
    closed = true;
    clearInterval(ping);
    await client.end().catch(() => undefined);
  };
  const broken = new Promise<void>((resolve) => {
    const fail = (): void => {
      if (closed) return;
      void close();
      resolve();
    };
    client.on('error', fail);
    ping = setInterval(() => void client.query('select 1').catch(fail), PING_INTERVAL).unref();
  });
  try {
    await client.connect();
    await client.query(SERVER_KEEPALIVE);
  } catch (error) {
    await close();
    throw error;
  }
  return { client, broken, close };
}

/** The socket's own codes, and PostgreSQL's for a broken connection, a shutdown and a start. */
const UNREACHABLE = /^(E[A-Z_]+$|08|57P|53300)/;
const CONNECTION_LOST = /Connection terminated|not queryable|timeout|SSL|certificate/i;
/** A refused password, no such database, no right to it, and a standby. */
const REFUSED = /^(28|3D|3F|42501|25006)/;

/** Explains a fault of the server to the user. Any other error is returned as it is. */
export function explainPostgresError(error: unknown, label: string): unknown {
  if (error instanceof UserError) return error;
  const explained = (text: string): UserError => new UserError(text, { cause: error });
  const [code, message] = [codeOf(error), messageOf(error)];
  if (code === '53100')
    return explained(`The disk of ${label} is full. Free some space; nothing was lost.`);
  if (code.startsWith('XX00')) return explained(`${label} is corrupt: ${message}`);
  if (REFUSED.test(code) || message.startsWith('SASL'))
    return explained(`${label} refused: ${message}`);
  if (UNREACHABLE.test(code) || CONNECTION_LOST.test(message)) {
    return explained(`Cannot reach ${label}: ${message || code}`);
  }
  return error;
}
