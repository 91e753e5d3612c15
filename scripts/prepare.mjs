// npm runs this after an install in the checkout, before it packs, and for an install from git.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { undoGlobalLink } from './global-git-install.mjs';
import { root, runNode, runNpm } from './run.mjs';

const { env } = process;
const isGitInstall = path.basename(root).startsWith('git-clone');

// An install from git runs this twice, and packs after the run that does not have this variable.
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
