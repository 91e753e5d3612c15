import type { Mute } from '@/lib/api/mutes';
import type { Time } from '@/lib/model/time';
import type { ChangeLog } from '../changes';
import type { Database, Lock, Tx } from '../database/database';
import type { SourceRow } from '../database/tables';

/** A transaction that has locked one source, and may change what belongs to it. */
export interface Writing extends Tx {
  source: SourceRow;
  /** The source's present. */
  at: Time;
  mutes: Mute[];
  log: ChangeLog;
}

/** Held by a source's one collector for as long as it runs. Every release must use this name. */
export function tryLockSource(database: Database, key: string): Promise<Lock | undefined> {
  return database.tryLock(`source ${key}`);
}

/**
 * Whoever changes a source's rows takes this lock first, so that totals and mutes stay exact.
 * Without a key, it locks every source. SQLite has one writer at a time in any case.
 */
export function lockSources({ db, dialect }: Tx, key?: string): Promise<SourceRow[]> {
  let query = db.selectFrom('sources').selectAll().orderBy('key');
  if (key !== undefined) query = query.where('key', '=', key);
  return (dialect.name === 'postgres' ? query.forNoKeyUpdate() : query).execute();
}
