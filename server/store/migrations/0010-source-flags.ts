import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

export function addSourceFlags(tx: Tx): Promise<void> {
  return runPortable(tx, 'alter table sources add column flags text;');
}
