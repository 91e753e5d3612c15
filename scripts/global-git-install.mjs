// For a global install from git, npm starts a second npm to prepare its temporary clone. Before npm 12,
// that one inherits --global, so it installs the clone in the very folder that the first is filling.
//
// Two things make that harmless. `bundleDependencies` in package.json has the first npm unpack this
// package before any dependency, so it is idle while the second runs. And without --install-links
// the second leaves a link to the clone, which npm is about to delete: that is undone here.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { root } from './run.mjs';

export function undoGlobalLink() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
  const modules = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = path.join(modules, name);
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
