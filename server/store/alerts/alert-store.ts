import type { AnswerCache } from '../answer-cache';
import { isIn, upsertRows } from '../database/bulk';
import type { Database, Lock, Tx } from '../database/database';
import { decodeRank, GONE } from '../resources/rank';
import { readSituation } from './situation';
import type { Audience, Situation } from './situation';

export type Fate = 'open' | 'muted' | 'unobserved' | 'fixed';

function fateOfFailure(rank: number): Fate {
  const { state } = decodeRank(rank);
  if (rank >= GONE) return 'unobserved';
  if (state === 'failed') return 'open';
  return state === 'ready' ? 'fixed' : 'unobserved';
}

async function readFates(tx: Tx, ids: number[]): Promise<Map<number, Fate>> {
  const findings = await tx.db
    .selectFrom('findings')
    .select(['id', 'resolution', 'mute_id'])
    .where(isIn(tx, 'id', ids))
    .execute();
  const failed = await tx.db
    .selectFrom('resources')
    .select(['id', 'rank'])
    .where(
      isIn(
        tx,
        'id',
        ids.map((id) => -id),
      ),
    )
    .execute();
  const fates = new Map(failed.map(({ id, rank }) => [-id, fateOfFailure(rank)]));
  for (const { id, resolution, mute_id } of findings) {
    fates.set(id, resolution ?? (mute_id ? 'muted' : 'open'));
  }
  return fates;
}

/** The right to notify one receiver, and the record of what it has been told. */
export interface LedgerLease extends Lock {
  entries: Map<string, string>;
  /** An entry that is undefined is removed. */
  save(changes: Map<string, string | undefined>): Promise<void>;
}

/** Reads across every scope, so it is for alerts alone and never for a request. */
export interface AlertStore {
  situation(audience?: Audience): Promise<Situation>;
  /** What has become of findings and failures, by their ids. One that is no longer stored is left out. */
  fates(ids: number[]): Promise<Map<number, Fate>>;
  /** Undefined while another process holds it. */
  leaseLedger(receiver: string): Promise<LedgerLease | undefined>;
}

function saveLedger(
  database: Database,
  receiver: string,
  changes: Map<string, string | undefined>,
): Promise<void> {
  const removed = [...changes.keys()].filter((key) => changes.get(key) === undefined);
  const rows = [...changes].flatMap(([key, entry]) => (entry ? { receiver, key, entry } : []));
  return database.write(async (tx) => {
    await upsertRows(tx, 'alert_ledger', ['receiver', 'key'], rows);
    await tx.db
      .deleteFrom('alert_ledger')
      .where('receiver', '=', receiver)
      .where(isIn(tx, 'key', removed))
      .execute();
  });
}

async function leaseLedger(database: Database, receiver: string): Promise<LedgerLease | undefined> {
  const lock = await database.tryLock(`alerts ${receiver}`);
  if (!lock) return undefined;
  try {
    const rows = await database.read(({ db }) =>
      db.selectFrom('alert_ledger').selectAll().where('receiver', '=', receiver).execute(),
    );
    return {
      ...lock,
      entries: new Map(rows.map(({ key, entry }) => [key, entry])),
      save: (changes) => saveLedger(database, receiver, changes),
    };
  } catch (error) {
    await lock.release();
    throw error;
  }
}

export function createAlertStore(database: Database, cache: AnswerCache): AlertStore {
  return {
    situation: (audience = {}) => database.read((tx) => readSituation(tx, cache, audience)),
    fates: (ids) => database.read((tx) => readFates(tx, ids)),
    leaseLedger: (receiver) => leaseLedger(database, receiver),
  };
}
