import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

// Retiring a cluster used to mark its resources as deleted, at or after its last commit.
const RANKS = `
  alter table resources rename column standing to rank;
  alter table totals rename column standing to rank;
  update resources set rank = rank / 10 * 100 + 10 + rank % 10;
  update resources set rank = rank + 100 where deleted_at >= (
    select present from places join sources on sources.key = places.source
    where places.id = resources.place_id and retired = 1);
  delete from totals;
  insert into totals select place_id, rank, count(*) from resources group by place_id, rank;`;

/** Makes room in a resource's rank for "pending", "configuration" and "no longer watched". */
export function widenRanks(tx: Tx): Promise<void> {
  return runPortable(tx, RANKS);
}
