// npm runs this after an install in the checkout, before it packs, and for an install from git.
//
// For an install from git, npm starts a second npm to prepare its temporary clone. Before npm 12,
// that one inherits --global, and installs the clone in the very folder that the first is filling.
// `bundleDependencies` in package.json keeps the first npm idle meanwhile, as it must then unpack
// this package before any other. Without it the two race, even with --install-links.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { root, runNode, runNpm } from './run.mjs';

const { env } = process;
const isGitInstall = path.basename(root).startsWith('git-clone');

/** Without --install-links, the second npm leaves a link to the clone, which is about to go. */
function undoGlobalLink() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = env;
  const lib = process.platform === 'win32' ? '' : 'lib';
  const installed = path.join(prefix, lib, 'node_modules', name);
  const isLink = existsSync(installed) && lstatSync(installed).isSymbolicLink();
  if (!isLink || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// Only the second npm sets this variable. The first runs this script again, and that run builds.
if (isGitInstall && env._PACOTE_NO_PREPARE_) {
  undoGlobalLink();
  process.exit(0);
}

if (!existsSync('node_modules/esbuild')) {
  if (!isGitInstall && env.npm_command !== 'pack') {
    console.error('Not built, because the development dependencies were left out.');
    process.exit(0);
  }
  runNpm('ci', '--include=dev', '--ignore-scripts');
}
runNode('scripts/build.mjs');
