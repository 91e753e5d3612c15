import pg from 'pg';

const PING_INTERVAL = 5000;
/** The server too must notice a dead peer, or its locks would be held for hours. */
const SERVER_KEEPALIVE =
  'set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3';

/** A connection of its own, for what lasts as long as one: a lock, or listening. */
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
