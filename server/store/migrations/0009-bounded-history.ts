import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

// No stored resource has been weighed, so each starts above any bound. Retention then weighs it.
const COLUMNS = `
  alter table revisions rename column status_only to routine;
  alter table revisions add column merged_changes integer not null default 0;
  alter table revisions add column merged_until NUMBER;
  alter table spans add column earlier_messages text;
  alter table resources add column history_bytes NUMBER not null default 1000000000;
  alter table resources add column trimmed_before NUMBER;`;

/** Records what was merged or dropped from a resource's history, and how large that history is. */
export function addHistoryBounds(tx: Tx): Promise<void> {
  return runPortable(tx, COLUMNS);
}
