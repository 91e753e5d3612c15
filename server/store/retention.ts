import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { deleteRows, isIn } from './database/bulk';
import type { Database, Tx } from './database/database';
import type { SourceRow } from './database/tables';
import { openView } from './read/view';
import { EVERYTHING } from './scope';
import { presentOf } from './silence';
import type { Retention } from './store';
import { ChangeLog } from './write/change-log';
import { liftExpiredMutes } from './write/mutes';
import { resourcePages } from './write/recall';
import { adjustTotals } from './write/totals';
import { lockSources } from './write/writing';

/** Kept whatever the size, or a cluster too large for the limit would have no timelines at all. */
const SHORTEST_HISTORY = 15 * MINUTE;
/** A sweep visits every resource, so it waits until history is this much older than its limit. */
const SLACK = 0.02;
/** Any collector prunes a source that has had none of its own for this long. */
const ABANDONED_AFTER = DAY;
const RESOURCES_A_STEP = 250;
/** Lets the collector, which polls for the lock, commit between two steps. */
const PAUSE = 2;

async function pruneResources(tx: Tx, source: string, ids: number[], cutoff: Time): Promise<void> {
  const { db } = tx;
  await lockSources(tx, source);
  const owned = isIn(tx, 'resource_id', ids);
  await db.deleteFrom('spans').where(owned).where('to_at', '<', cutoff).execute();
  await db
    .deleteFrom('findings')
    .where(owned)
    .where(sql<boolean>`closed_at + 0 < ${cutoff}`)
    .execute();
  // The revision in force at the cutoff stays, so the object can be shown at any time after it.
  await sql`
    delete from revisions where ${owned} and at < ${cutoff} and exists (
      select 1 from revisions as next where next.resource_id = revisions.resource_id
        and next.number = revisions.number + 1 and next.at < ${cutoff})`.execute(db);
  await sql`
    delete from activity where ${owned} and last_at < ${cutoff} and not exists (
      select 1 from findings where findings.resource_id = activity.resource_id
        and closed_at is null and activity.last_at between since - ${sql.lit(HOUR)} and since + ${sql.lit(HOUR)})`.execute(
    db,
  );

  const removed = await db
    .deleteFrom('resources')
    .where(isIn(tx, 'id', ids))
    .where('deleted_at', '<', cutoff)
    .returning(['public_id', 'place_id', 'rank'])
    .execute();
  if (removed.length === 0) return;
  await adjustTotals(tx, removed, []);
  const removedIds = removed.map((row) => row.public_id);
  await deleteRows(tx, 'claims', 'public_id', removedIds);
  const log = new ChangeLog(source);
  for (const row of removed) log.noteResource(row.place_id, row.public_id, ['resources']);
  await log.publish(tx);
}

async function pruneSourceRows(tx: Tx, source: string, cutoff: Time): Promise<void> {
  const { db } = tx;
  await lockSources(tx, source);
  const controllers = db.selectFrom('controllers').select('id').where('source', '=', source);
  await db.deleteFrom('gaps').where('source', '=', source).where('to_at', '<', cutoff).execute();
  await db
    .deleteFrom('happenings')
    .where('controller_id', 'in', controllers)
    .where('at', '<', cutoff)
    .execute();
  await db
    .deleteFrom('controller_activity')
    .where('controller_id', 'in', controllers)
    .where('last_at', '<', cutoff)
    .execute();
  await sql`
    delete from controllers where source = ${source} and updated_at < ${cutoff}
      and not exists (select 1 from kinds where controller_id = controllers.id)`.execute(db);
  await sql`
    delete from label_sets where id in (
      select id from label_sets where source = ${source} except select label_set from resources)`.execute(
    db,
  );
  await db
    .updateTable('sources')
    .set({ pruned_before: cutoff })
    .where('key', '=', source)
    .where('pruned_before', '<', cutoff)
    .execute();
}

async function pruneSource(database: Database, source: SourceRow, age: number): Promise<void> {
  const cutoff = presentOf(source) - age;
  if (cutoff - source.pruned_before < age * SLACK) return;
  const pages = await database.read((tx) => resourcePages(tx, source.key, 'all', RESOURCES_A_STEP));
  for (const ids of pages) {
    await database.write((tx) => pruneResources(tx, source.key, ids, cutoff));
    await sleep(PAUSE);
  }
  await database.write((tx) => pruneSourceRows(tx, source.key, cutoff));
}

/** One collector's limits, which may be the defaults by mistake, must not cut another's history. */
function isOursToPrune({ key, type, heartbeat_at }: SourceRow, own?: string[]): boolean {
  if (type === 'capture') return false;
  return !own || own.includes(key) || Date.now() - heartbeat_at > ABANDONED_AFTER;
}

/** Drops history older than the age and then, while the data is too large, halves that age. */
export async function prune(
  database: Database,
  { maxAge, maxBytes }: Retention,
  own?: string[],
): Promise<number> {
  await liftExpiredMutes(database);
  const sources = [...(await database.read((tx) => openView(tx, EVERYTHING))).sources.values()];
  const watched = sources.filter((source) => isOursToPrune(source, own));
  // Uploads have a quota of their own, and must not push history out.
  const allowance = sources.reduce((bytes, source) => bytes + (source.upload_bytes ?? 0), maxBytes);
  const pruneTo = async (age: number): Promise<number> => {
    for (const source of watched) await pruneSource(database, source, age);
    const isDone = age <= SHORTEST_HISTORY || !(await database.exceeds(allowance));
    return isDone ? age : pruneTo(Math.max(age / 2, SHORTEST_HISTORY));
  };
  const kept = await pruneTo(maxAge);
  await database.compact();
  return kept;
}
