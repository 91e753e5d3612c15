import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Topic } from '@/lib/api/overview';
import type { Tx } from './database/database';

/** Roughly in bytes. */
const MOST_SIZE = 4_000_000;
const SIZE_OF_A_ROW = 50;
/** Past this many commits, it is as quick to ask again as to see what they changed. */
const MOST_COMMITS = 500;

interface Result {
  /** It is known to be right up to this commit. */
  sequence: number;
  rows: readonly unknown[];
}

export interface Moment extends Tx {
  /** The latest commit that the transaction sees. */
  sequence: number;
  /** Differs in a database that was restored, which uses the same sequence numbers again. */
  era: string;
}

async function isUntouched(moment: Moment, topics: Topic[], since: number): Promise<boolean> {
  const commits = moment.sequence - since;
  if (commits === 0) return true;
  if (commits < 0 || commits > MOST_COMMITS) return false;
  const tests = topics.map(
    (topic) => sql`${moment.dialect.position(sql`topics || places`, `"${topic}"`)} = 0`,
  );
  const { rows } = await sql<{ harmless: number }>`
    select count(*) as harmless from changes
    where sequence > ${since} and ${sql.join(tests, sql` and `)}`.execute(moment.db);
  return rows[0]?.harmless === commits;
}

/**
 * Keeps the rows of costly queries until a commit touches a topic that they depend on. The key is
 * the SQL with its parameters, and so holds the reader's scope.
 */
export class ResultCache {
  private readonly results = new LRUCache<string, Result>({
    maxSize: MOST_SIZE,
    sizeCalculation: ({ rows }, key) => key.length + SIZE_OF_A_ROW * rows.length,
  });

  async rows<Row>(
    moment: Moment,
    topics: Topic[],
    query: RawBuilder<Row>,
  ): Promise<readonly Row[]> {
    const compiled = query.compile(moment.db);
    const key = JSON.stringify([moment.era, compiled.sql, compiled.parameters]);
    const kept = this.results.get(key);
    const holds = kept && (await isUntouched(moment, topics, kept.sequence));
    const rows = holds ? kept.rows : (await moment.db.executeQuery(compiled)).rows;
    this.results.set(key, { sequence: moment.sequence, rows });
    return rows as readonly Row[];
  }
}
