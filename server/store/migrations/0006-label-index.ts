import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

// Without the standing, so that a change of state does not have to rewrite it.
const INDEX = 'create index resources_by_labels on resources (label_set, place_id, deleted_at);';

export function addLabelIndex(tx: Tx): Promise<void> {
  return runPortable(tx, INDEX);
}
