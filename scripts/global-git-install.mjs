// For a global install from git, npm starts a second npm to prepare its temporary clone. That one
// inherits --global, so it moves the package being installed aside and links the clone in its
// place. Left alone, npm then deletes the clone and reports success.
import { cpSync, lstatSync, readdirSync, renameSync, rmSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { runNpm } from './run.mjs';

const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
const modules = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
const installed = path.join(modules, name);

export function undoLink() {
  if (!lstatSync(installed).isSymbolicLink()) return;
  const asides = readdirSync(modules).filter((entry) => entry.startsWith(`.${name}-`));
  if (asides.length !== 1) {
    console.error('This npm needs a flag: npm install --global --install-links URL');
    process.exit(1);
  }
  unlinkSync(installed);
  renameSync(path.join(modules, asides[0]), installed);
}

/** What npm unpacked while the link stood is lost, so the clone's copies replace it all. */
export function restoreDependencies() {
  runNpm('prune', '--omit=dev', '--ignore-scripts');
  const target = path.join(installed, 'node_modules');
  rmSync(target, { recursive: true, force: true });
  cpSync('node_modules', target, { recursive: true, verbatimSymlinks: true });
}
