import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';
import { messageOf, UserError } from './user-error';

const PREFIX = `crosscheck-${hostname()}-pid`;

const remove = (folder: string): void =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** A process that was killed could not remove its own. */
function removeAbandoned(parent: string): void {
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(PREFIX))) {
    if (hasEnded(Number.parseInt(name.slice(PREFIX.length)))) remove(path.join(parent, name));
  }
}

function createIn(parent: string): string {
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(path.join(parent, `${PREFIX}${process.pid}-`));
  process.once('exit', () => {
    try {
      remove(folder);
    } catch {
      // Windows cannot remove a file that is still open. The next start removes it.
    }
  });
  try {
    removeAbandoned(parent);
  } catch {
    // Another user's leftovers are not ours to remove.
  }
  return folder;
}

/**
 * A private folder that lasts as long as the process. The cache folder comes first, because
 * systems clear old files out of the temporary one while we still run.
 */
export function createScratchFolder(): string {
  const failures: string[] = [];
  for (const parent of [envPaths('crosscheck', { suffix: '' }).cache, tmpdir()]) {
    try {
      return createIn(parent);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  throw new UserError(`no folder for temporary files, so set TMPDIR: ${failures.join('; ')}`);
}
