// npm runs this after an install in the checkout, before it packs, and for an install from git.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { installDependencies, root, runNode } from './run.mjs';

const { env } = process;
const isGitInstall = path.basename(root).startsWith('git-clone');

// npm would link the global package to this temporary clone, delete the clone, and report success.
if (isGitInstall && env.npm_config_global === 'true' && env.npm_config_install_links !== 'true') {
  console.error('A global install from git needs a flag: npm install --global --install-links URL');
  process.exit(1);
}

// An install from git runs this twice, and packs after the run that does not have this variable.
if (isGitInstall && env._PACOTE_NO_PREPARE_) process.exit(0);

if (!existsSync('node_modules/esbuild')) {
  if (!isGitInstall && env.npm_command !== 'pack') {
    console.error('Not built, because the development dependencies were left out.');
    process.exit(0);
  }
  installDependencies('--ignore-scripts');
}
runNode('scripts/build.mjs');
