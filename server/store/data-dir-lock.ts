import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@/server/common/user-error';
import { tryLockFile } from './database/file-lock';
import { refuseNetworkVolume } from './database/network-volume';
import { explainSqliteError } from './database/sqlite-errors';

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
