// A source has one writer at a time. The writer holds a lock for as long as it runs, and puts a token
// in the source's row, which each commit checks in case the lock was lost.
import { randomUUID } from 'node:crypto';
import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { UserError } from '@/server/common/user-error';
import type { Batch, ExternalClaim, RecalledResource, RivalClaim } from '@/server/engine/batch';
import type { KnownCluster, SourceIdentity, Witness } from '@/server/sources/source';
import { ChangeLog } from '../changes';
import type { Database, Lock, Tx } from '../database/database';
import { fromJson } from '../database/text';
import { hasExpired, liftExpiredMutes } from '../findings/mutes';
import { recall } from '../resources/recall';
import { loadMutes } from '../resources/rows';
import type { SourceWriter, Upload } from '../store';
import { writeBatch, writeGaps } from './commit';
import { lockSources, tryLockSource } from './locks';

const NOT_RUNNING = 'Crosscheck was not watching';

/** The time between the source's last writer and this one. Empty for a new source. */
interface Interruption {
  unobservedFrom?: Time;
  /** When what is stored was last known to be current. */
  currentUntil?: Time;
}

/** Makes `token` the source's writer. */
async function takeOver(
  tx: Tx,
  { key, cluster, type, context, fingerprint, flags }: SourceIdentity,
  token: string,
  upload?: Upload,
): Promise<Interruption> {
  const [stored] = await lockSources(tx, key);
  const now = Date.now();
  const state = type === 'capture' ? 'capture' : 'connecting';
  const from = type === 'capture' ? undefined : (stored?.present ?? undefined);
  const currentUntil = from === undefined || stored?.state === 'live' ? from : stored?.since;
  const fresh = {
    cluster,
    context: context ?? null,
    fingerprint: fingerprint ?? null,
    flags: flags ? JSON.stringify(flags) : null,
    state,
    since: currentUntil ?? now,
    why: null,
    ready: 0,
    heartbeat_at: now,
    writer: token,
  } as const;
  const owned = {
    upload_bytes: upload?.bytes ?? null,
    owner: upload?.owner ?? null,
    shared: 0,
  } as const;
  await tx.db
    .insertInto('sources')
    .values({
      key,
      type,
      unread: '[]',
      warnings: '[]',
      retired: 0,
      pruned_before: 0,
      ...fresh,
      ...owned,
    })
    .onConflict((conflict) => conflict.column('key').doUpdateSet(fresh))
    .execute();

  if (from !== undefined) {
    // The new engine knows nothing of the last one's gaps, so it would never end them.
    await tx.db
      .updateTable('gaps')
      .set({ to_at: from })
      .where('source', '=', key)
      .where('to_at', 'is', null)
      .execute();
    await writeGaps(tx, key, [{ from, to: null, why: NOT_RUNNING }]);
  }
  const log = new ChangeLog(key);
  log.note('sources');
  await log.publish(tx);
  return { unobservedFrom: from, currentUntil };
}

class LockedWriter implements SourceWriter {
  readonly lost: Promise<void>;
  private lose = (): void => undefined;

  constructor(
    private readonly database: Database,
    private readonly lock: Lock,
    private readonly identity: SourceIdentity,
    private readonly token: string,
    private readonly interruption: Interruption,
  ) {
    this.lost = Promise.race([lock.lost, new Promise<void>((resolve) => (this.lose = resolve))]);
  }

  recall(): Promise<RecalledResource[]> {
    return recall(this.database, this.identity.key);
  }

  async commit(batch: Batch): Promise<void> {
    const { interruption } = this;
    if (batch.status.state === 'live') interruption.currentUntil = undefined;
    // After a restart into an outage, the data is as old as the last run, and not as this one.
    const status = { ...batch.status, since: interruption.currentUntil ?? batch.status.since };
    const from = status.state === 'connecting' ? undefined : interruption.unobservedFrom;
    const ended =
      from === undefined ? [] : [{ from, to: Math.max(from, batch.at), why: NOT_RUNNING }];
    const mutesExpired = await this.database.write(async (tx) => {
      const [source] = await lockSources(tx, this.identity.key);
      if (source?.writer !== this.token) throw this.displaced();
      const [mutes, log] = [await loadMutes(tx), new ChangeLog(source.key)];
      const gaps = [...ended, ...batch.gaps];
      await writeBatch({ ...tx, source, at: batch.at, mutes, log }, { ...batch, status, gaps });
      await log.publish(tx);
      return mutes.some(hasExpired);
    });
    if (from !== undefined) interruption.unobservedFrom = undefined;
    // The batch is in, so it must not be retried. The next commit tries the mutes again.
    if (mutesExpired) await liftExpiredMutes(this.database).catch(() => undefined);
  }

  async rivals(): Promise<RivalClaim[]> {
    const { key, type } = this.identity;
    const rows = await this.database.read(({ db }) =>
      db
        .selectFrom('claims')
        .innerJoin('sources', 'sources.key', 'claims.source')
        .select(['claims.source', 'sources.cluster', 'claims.claim'])
        .where('claims.source', '!=', key)
        .where('sources.type', '=', type)
        .where(
          'identity',
          'in',
          db.selectFrom('claims').select('identity').where('source', '=', key),
        )
        .orderBy('claims.public_id')
        .execute(),
    );
    return rows.map(({ claim, ...origin }) => ({ ...fromJson<ExternalClaim>(claim), ...origin }));
  }

  close(): Promise<void> {
    return this.lock.release();
  }

  private displaced(): UserError {
    this.lose();
    const { cluster } = this.identity;
    return new UserError(`${cluster} was removed, or another collector has taken it over.`);
  }
}

const WITNESSES = 5;

/** The oldest resources are the likeliest to be there still. */
async function witnessesOf({ db }: Tx, source: string): Promise<Witness[]> {
  const oldest = db
    .selectFrom('resources')
    .innerJoin('places', 'places.id', 'resources.place_id')
    .innerJoin('kinds', (join) =>
      join
        .onRef('kinds.source', '=', 'places.source')
        .onRef('kinds.api_group', '=', 'places.api_group')
        .onRef('kinds.kind', '=', 'places.kind'),
    )
    .where('places.source', '=', source)
    .where('resources.deleted_at', 'is', null)
    .select(['resources.id', 'kinds.plural'])
    .orderBy('resources.created_at')
    .limit(WITNESSES);
  const rows = await db
    .selectFrom(oldest.as('oldest'))
    .innerJoin('bodies', 'bodies.resource_id', 'oldest.id')
    .select(['oldest.plural', 'bodies.body'])
    .execute();
  return rows.map(({ plural, body }) => {
    const { apiVersion, metadata } = fromJson<KubeObject>(body);
    return { apiVersion, plural, metadata };
  });
}

/** Those that are called `name` come with their witnesses. */
export async function knownClusters(tx: Tx, name?: string): Promise<KnownCluster[]> {
  const rows = await tx.db
    .selectFrom('sources')
    .select(['key', 'cluster', 'type', 'fingerprint'])
    .where('type', '=', 'cluster')
    .orderBy('heartbeat_at', 'desc')
    .execute();
  const known: KnownCluster[] = [];
  for (const row of rows) {
    const witnesses = row.cluster === name ? await witnessesOf(tx, row.key) : undefined;
    known.push({ ...row, fingerprint: row.fingerprint ?? undefined, witnesses });
  }
  return known;
}

export async function openSource(
  database: Database,
  identity: SourceIdentity,
  upload?: Upload,
): Promise<SourceWriter | undefined> {
  const lock = await tryLockSource(database, identity.key);
  if (!lock) return undefined;
  try {
    const token = randomUUID();
    const interruption = await database.write((tx) => takeOver(tx, identity, token, upload));
    return new LockedWriter(database, lock, identity, token, interruption);
  } catch (error) {
    await lock.release();
    throw error;
  }
}
