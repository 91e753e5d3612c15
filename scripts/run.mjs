import { spawnSync } from 'node:child_process';
import path from 'node:path';

export const root = path.dirname(import.meta.dirname);

/** Runs a program in the project's folder, and ends this script if it fails. */
function run(program, args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export function runBin(script, args) {
  run(process.execPath, [path.join(root, 'node_modules', script), ...args]);
}
