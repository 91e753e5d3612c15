import { spawnSync } from 'node:child_process';
import path from 'node:path';

export const root = path.dirname(import.meta.dirname);

/** Runs a script with Node in the project's folder, and ends this one if it fails. */
export function runNode(script, args = []) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  // Progress goes to standard error, because `npm pack --json` owns standard output.
  const options = { cwd: root, env, stdio: ['inherit', process.stderr, 'inherit'] };
  const { status, error } = spawnSync(process.execPath, [script, ...args], options);
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** The npm that runs this script. An outer npm's settings are inherited, so these undo them. */
export function runNpm(...args) {
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('Run this through npm, as in `npm start`.');
  runNode(npm, [...args, '--global=false', '--no-audit', '--no-fund']);
}
