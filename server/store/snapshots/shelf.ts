// The room that snapshots take, and who may free it: a snapshot's maker, or an admin.
import { sql } from 'kysely';
import type { SnapshotList } from '@/lib/api/snapshots';
import { formatTime } from '@/lib/model/time';
import type { Condition, Database, Tx } from '../database/database';
import { storable } from '../database/text';
import type { View } from '../read/view';
import type { Scope } from '../scope';
import { SNAPSHOT_QUOTA } from './quota';

const MOST_LISTED = 1000;

function isRemovableBy(scope: Scope): Condition {
  return scope.everything || scope.admin ? sql`1 = 1` : sql`created_by = ${storable(scope.user)}`;
}

export async function bytesOfSnapshots({ db }: Tx): Promise<number> {
  const { used } = await db
    .selectFrom('snapshots')
    .select(sql<number>`coalesce(sum(bytes), 0)`.as('used'))
    .executeTakeFirstOrThrow();
  return used;
}

/** A note may tell of what is frozen, so an admin is shown only their own. */
export async function listSnapshots(view: View): Promise<SnapshotList> {
  const { db, scope } = view;
  const rows = await db
    .selectFrom('snapshots')
    .select(['id', 'created_at', 'created_by', 'note', 'bytes'])
    .select(sql<number>`count(*) over ()`.as('total'))
    .where(isRemovableBy(scope))
    .orderBy('created_at')
    .orderBy('id')
    .limit(MOST_LISTED)
    .execute();
  const snapshots = rows.map(({ id, created_at, created_by, note, bytes }) => ({
    id,
    createdAt: formatTime(created_at),
    createdBy: created_by,
    note: scope.everything || scope.user === created_by ? note : '',
    bytes,
  }));
  const total = rows[0]?.total ?? 0;
  return { snapshots, total, used: await bytesOfSnapshots(view), quota: SNAPSHOT_QUOTA };
}

/** Its links that need no sign-in go with it. */
export async function removeSnapshot(
  database: Database,
  scope: Scope,
  id: string,
): Promise<boolean> {
  const { numDeletedRows } = await database.write(({ db }) =>
    db
      .deleteFrom('snapshots')
      .where('id', '=', id)
      .where(isRemovableBy(scope))
      .executeTakeFirstOrThrow(),
  );
  return numDeletedRows > 0;
}
