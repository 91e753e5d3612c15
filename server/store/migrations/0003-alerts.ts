import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

const LEDGER = `
  create table alert_ledger (
    receiver NAME not null, key NAME not null, entry text not null,
    primary key (receiver, key)
  ) CLUSTERED;`;

export function createAlertLedger(tx: Tx): Promise<void> {
  return runPortable(tx, LEDGER);
}
