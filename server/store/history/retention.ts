// Retention drops history by age and by size. It works in small transactions, so that a collector's
// commits never wait long.
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import type { SelectQueryBuilder } from 'kysely';
import { DAY, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Retention } from '@/server/config/config';
import { openView } from '../access/view';
import { ChangeLog } from '../changes';
import { deleteRows, isIn } from '../database/bulk';
import type { Database, Tx } from '../database/database';
import type { SourceRow, Tables } from '../database/tables';
import { liftExpiredMutes } from '../findings/mutes';
import { resourcePages } from '../resources/recall';
import { adjustTotals } from '../resources/write';
import { EVERYTHING } from '../scope';
import { listSnapshots } from '../snapshots/shelf';
import { presentOf } from '../sources/liveness';
import { lockSources } from '../sources/locks';
import { ROW_BYTES, trimHistory, weighHistory } from './size';

/** No resource's history grows past this, however much room there is. */
const LARGEST_HISTORY = 16 * 2 ** 20;
/** A history of this size is ordinary. If there is still no room, everyone's history is shortened. */
const ORDINARY_HISTORY = 256 * 2 ** 10;
/** Five times what a controller's page shows, as some may be hidden from its reader. */
const MOST_CONTROLLER_ERRORS = 1000;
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
  await db.deleteFrom('findings').where(owned).where('closed_at', '<', cutoff).execute();
  await db.deleteFrom('troubles').where(owned).where('closed_at', '<', cutoff).execute();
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
    // Images are few, and the earliest is what tells a new one from the first.
    .where('type', '!=', 'image')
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
    delete from problems where merged_into is null
      and not exists (select 1 from troubles where problem = problems.id)`.execute(db);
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

function selectResourcesOf(
  { db }: Tx,
  sources: string[],
): SelectQueryBuilder<Tables, 'resources', object> {
  const places = db.selectFrom('places').select('id').where('source', 'in', sources);
  return db.selectFrom('resources').where('place_id', 'in', places);
}

/** Calls `step` on the resources of a source that may have more history than `bytes`, in pages. */
async function forLargerThan(
  database: Database,
  source: string,
  bytes: number,
  step: (tx: Tx, ids: number[]) => Promise<void>,
): Promise<void> {
  const rows = await database.read((tx) =>
    selectResourcesOf(tx, [source]).select('id').where('history_bytes', '>', bytes).execute(),
  );
  for (let start = 0; start < rows.length; start += RESOURCES_A_STEP) {
    const ids = rows.slice(start, start + RESOURCES_A_STEP).map(({ id }) => id);
    await database.write(async (tx) => {
      await lockSources(tx, source);
      await step(tx, ids);
    });
    await sleep(PAUSE);
  }
}

async function trimLargest(database: Database, source: string, bytes: number): Promise<void> {
  await forLargerThan(database, source, bytes, weighHistory);
  await forLargerThan(database, source, bytes, async (tx, ids) => {
    for (const id of ids) await trimHistory(tx, id, bytes);
  });
}

async function trimControllerErrors({ db }: Tx, source: string): Promise<void> {
  await sql`
    delete from controller_activity where (controller_id, key) in (
      select controller_id, key from (
        select controller_id, key,
          row_number() over (partition by controller_id order by last_at desc) as position
        from controller_activity join controllers on id = controller_id
        where controllers.source = ${source}
      ) as numbered where position > ${MOST_CONTROLLER_ERRORS})`.execute(db);
}

/** Whether these sources' resources take more than `bytes`, whatever else the database holds. */
async function takeMoreThan(
  database: Database,
  sources: string[],
  bytes: number,
): Promise<boolean> {
  const body = sql`(select octet_length(body) from bodies where resource_id = resources.id)`;
  const size = sql<number>`sum(history_bytes + octet_length(verdict) + ${body} + ${sql.lit(ROW_BYTES)})`;
  const mayTakeMore = async (): Promise<boolean> => {
    const { total } = await database.read((tx) =>
      selectResourcesOf(tx, sources).select(size.as('total')).executeTakeFirstOrThrow(),
    );
    return total > bytes;
  };
  if (!(await mayTakeMore())) return false;
  for (const source of sources) await forLargerThan(database, source, 0, weighHistory);
  return mayTakeMore();
}

/**
 * Drops history older than `maxAge`. While the data is still too large, it first cuts the resources
 * with the most history, and only when none stands out does it halve the age for all.
 */
export async function prune(
  database: Database,
  { maxAge, maxBytes }: Retention,
  own?: string[],
): Promise<number> {
  await liftExpiredMutes(database);
  const { sources, snapshots } = await database.read(async (tx) => {
    const view = await openView(tx, EVERYTHING);
    return { sources: [...view.sources.values()], snapshots: await listSnapshots(view) };
  });
  const ours = sources.filter((source) => isOursToPrune(source, own));
  const keys = ours.map(({ key }) => key);
  if (ours.length === 0) return maxAge;
  const isShared = sources.some((source) => source.type !== 'capture' && !ours.includes(source));
  // Uploads and snapshots have quotas of their own, and must not push history out.
  const uploaded = sources.reduce((bytes, source) => bytes + (source.upload_bytes ?? 0), 0);
  const allowance = maxBytes + uploaded + snapshots.used;
  const isTooLarge = async (): Promise<boolean> =>
    (await database.exceeds(allowance)) &&
    (!isShared || (await takeMoreThan(database, keys, maxBytes)));

  for (const key of keys) await database.write((tx) => trimControllerErrors(tx, key));
  let [age, largest] = [maxAge, LARGEST_HISTORY];
  for (;;) {
    for (const source of ours) {
      await pruneSource(database, source, age);
      await trimLargest(database, source.key, largest);
    }
    const canShrink = largest > ORDINARY_HISTORY || age > SHORTEST_HISTORY;
    if (!canShrink || !(await isTooLarge())) break;
    if (largest > ORDINARY_HISTORY) largest /= 2;
    else age = Math.max(age / 2, SHORTEST_HISTORY);
  }
  await database.compact();
  return age;
}
