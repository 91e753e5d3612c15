import { CompiledQuery } from 'kysely';
import type { Kysely } from 'kysely';
import type { Insertion } from './database';
import type { Tables } from './tables';

/** PostgreSQL takes 65,535 parameters. */
const ROWS_A_STATEMENT = 512;

function placeholders(rows: unknown[][]): string {
  let position = 0;
  return rows.map((row) => `(${row.map(() => `$${++position}`).join()})`).join();
}

/** Many rows to a statement, because each statement costs a round trip. */
export async function insertInChunks(
  db: Kysely<Tables>,
  { head, rows, tail }: Insertion,
): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_A_STATEMENT) {
    const chunk = rows.slice(start, start + ROWS_A_STATEMENT);
    const statement = `${head} values ${placeholders(chunk)} ${tail}`;
    await db.executeQuery(CompiledQuery.raw(statement, chunk.flat()));
  }
}
