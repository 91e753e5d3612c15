// Keeps one noisy resource from taking the room of all the others. Each write adds its size to the
// resource's `history_bytes`. Many writes replace a row, so that is only an upper bound, but it says
// cheaply which resources are worth weighing.
import { sql } from 'kysely';
import type { Time } from '@/lib/model/time';
import { isIn } from '../database/bulk';
import type { Tx } from '../database/database';

/** What a row takes besides its long text. */
export const ROW_BYTES = 200;

/**
 * Each part of a history has an equal share of the bound, so that a flood of log lines never costs a
 * resource its edits. `keptFirst` is the order in which rows get room.
 */
const PARTS = [
  { table: 'revisions', key: 'number', time: 'at', text: 'patch', keptFirst: 'number desc' },
  {
    table: 'activity',
    key: 'key',
    time: 'last_at',
    text: 'text',
    keptFirst: "level = 'info', level = 'warning', last_at desc, key",
  },
  {
    table: 'spans',
    key: 'serial',
    time: 'to_at',
    text: "coalesce(message, '') || coalesce(earlier_messages, '')",
    keptFirst: 'serial desc',
  },
  { table: 'findings', key: 'id', time: 'closed_at', text: 'finding', keptFirst: 'id desc' },
];

const bytesOf = (text: string): string => `(${ROW_BYTES} + coalesce(octet_length(${text}), 0))`;

/** Sets `history_bytes` to what is stored. Open spans and findings are the present, not history. */
export async function weighHistory(tx: Tx, ids: number[]): Promise<void> {
  const sums = PARTS.map(
    ({ table, time, text }) => `(select coalesce(sum(${bytesOf(text)}), 0) from ${table}
      where resource_id = resources.id and ${time} is not null)`,
  );
  await sql`update resources set history_bytes = ${sql.raw(sums.join(' + '))}
    where ${isIn(tx, 'id', ids)}`.execute(tx.db);
}

/** Cuts one resource's history down to about `bytes`, and records up to when something is missing. */
export async function trimHistory(tx: Tx, id: number, bytes: number): Promise<void> {
  let trimmedBefore = 0;
  for (const { table, key, time, text, keptFirst } of PARTS) {
    const [name, column, at] = [sql.table(table), sql.ref(key), sql.ref(time)];
    // A row is judged by what comes before it, so the latest revision always stays.
    const { rows } = await sql<{ at: Time }>`
      delete from ${name} where resource_id = ${id} and ${column} in (
        select ${column} from (
          select ${column}, sum(${sql.raw(bytesOf(text))}) over (
            order by ${sql.raw(keptFirst)} rows between unbounded preceding and 1 preceding) as taken
          from ${name} where resource_id = ${id} and ${at} is not null
        ) as weighed where taken > ${Math.floor(bytes / PARTS.length)})
      returning ${at} as at`.execute(tx.db);
    for (const row of rows) trimmedBefore = Math.max(trimmedBefore, row.at);
  }
  await sql`update resources set trimmed_before = ${trimmedBefore}
    where id = ${id} and coalesce(trimmed_before, 0) < ${trimmedBefore}`.execute(tx.db);
  await weighHistory(tx, [id]);
}
