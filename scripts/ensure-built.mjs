// Installs and builds whatever is missing or out of date, so that a fresh clone needs one command.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { runNode, runNpm } from './run.mjs';

const SOURCE_FOLDERS = ['app', 'components', 'lib', 'server', 'public'];
const SOURCE_FILES = ['package.json', 'next.config.mjs', 'scripts/bundle.mjs'];
const OUTPUTS = ['dist/crosscheck.js', '.next/BUILD_ID'];

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isInstalled() {
  const { dependencies, devDependencies } = readJson('package.json');
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(manifest) && readJson(manifest).version === version;
  });
}

function isBuilt() {
  const inFolders = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
  );
  const builtAt = Math.min(...OUTPUTS.map(changedAt));
  return [...SOURCE_FILES, ...inFolders].every((file) => changedAt(file) < builtAt);
}

if (!isInstalled()) runNpm('ci', '--include=dev', '--ignore-scripts');
if (!isBuilt()) runNode('scripts/build.mjs');
