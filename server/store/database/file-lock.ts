import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { UserError } from '@/server/common/user-error';
import { explainSqliteError, refuseNetworkVolume, sqliteCodeOf } from './data-folder';

/** Keeps a lock whose holder has dropped it from being collected, which would release it. */
const held = new Set<DatabaseSyncInstance>();

export function createPrivateFile(path: string): void {
  // Closing a file drops every lock that this process has on it, so one that exists is left alone.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
}

/**
 * Takes SQLite's exclusive lock on an empty file, which the system releases however the process
 * ends. Returns how to release it, or undefined while another process or thread holds it.
 */
export function tryLockFile(path: string): (() => void) | undefined {
  createPrivateFile(path);
  const file = new DatabaseSync(path);
  try {
    file.exec('pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    file.close();
    if (sqliteCodeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
  held.add(file);
  return () => {
    if (held.delete(file)) file.close();
  };
}

/** Claims the folder until the process ends, or the returned function is called. */
export function lockDataDir(dir: string): () => void {
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    refuseNetworkVolume(dir);
    const release = tryLockFile(join(dir, 'crosscheck.lock'));
    if (release) return release;
  } catch (error) {
    throw explainSqliteError(error, dir);
  }
  throw new UserError(
    `Another Crosscheck is already using ${dir}. Stop it, or choose another --data-dir.`,
  );
}
