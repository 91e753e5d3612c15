import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { until } from './until';

const LONGEST_WAIT = 15 * 60_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function tryLock(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx' });
    return true;
  } catch {
    const holder = Number(readFileSync(file, 'utf8'));
    if (holder > 0 && !isRunning(holder)) rmSync(file, { force: true });
    return false;
  }
}

/** Runs `work` in one process at a time. A lock left by a process that died is taken over. */
export async function withFileLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  await until(`the lock ${file}`, () => tryLock(file), LONGEST_WAIT);
  try {
    return await work();
  } finally {
    rmSync(file, { force: true });
  }
}
