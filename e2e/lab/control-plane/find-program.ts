import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { packageRoot } from '@/server/common/package-root';
import { unpackDebian } from './debian-package';
import { withFileLock } from './file-lock';
import { PROGRAMS } from './programs';
import type { Distribution, ProgramName } from './programs';

const TOOLS = path.join(packageRoot, '.tools');
const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];
const run = promisify(execFile);

function isProgram(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
}

function findIn(folders: string[], name: string): string | undefined {
  return folders.map((folder) => path.resolve(folder, name)).find(isProgram);
}

function findOnPath(name: string): string | undefined {
  const { KUBEBUILDER_ASSETS = '', PATH = '' } = process.env;
  return findIn([KUBEBUILDER_ASSETS, ...PATH.split(path.delimiter)].filter(Boolean), name);
}

/** The marker is written last, so that an interrupted install is begun again. */
async function installOnce(folder: string, install: () => Promise<unknown>): Promise<void> {
  const marker = path.join(folder, '.installed');
  if (fs.existsSync(marker)) return;
  fs.mkdirSync(TOOLS, { recursive: true });
  // One lock for all, because installs share the conda client's package cache.
  await withFileLock(path.join(TOOLS, 'install.lock'), async () => {
    if (fs.existsSync(marker)) return;
    console.error(`Installing ${path.relative(packageRoot, folder)} for the tests`);
    fs.rmSync(folder, { recursive: true, force: true });
    await install();
    fs.writeFileSync(marker, '');
  });
}

async function fromCondaForge(name: ProgramName): Promise<string | undefined> {
  const { conda, folder }: Distribution = PROGRAMS[name];
  const client = CONDA_CLIENTS.map(findOnPath).find(Boolean);
  if (!client || !conda) return undefined;
  const prefix = path.join(TOOLS, folder);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, conda];
  await installOnce(prefix, () => run(client, args));
  return findIn([path.join(prefix, 'bin'), path.join(prefix, 'sbin')], name);
}

async function fromDebian(name: ProgramName): Promise<string | undefined> {
  const { debian, folder }: Distribution = PROGRAMS[name];
  if (!debian || !findOnPath('apt-get')) return undefined;
  const launcher = path.join(TOOLS, folder, name);
  await installOnce(path.dirname(launcher), () => unpackDebian(debian, launcher));
  return launcher;
}

async function download(url: string, folder: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const file = path.join(folder, path.basename(url));
  fs.mkdirSync(folder);
  fs.writeFileSync(file, Buffer.from(await response.arrayBuffer()), { mode: 0o755 });
  if (file.endsWith('.tar.gz')) await run('tar', ['-xzf', file, '-C', folder]);
}

async function fromRelease(name: ProgramName): Promise<string | undefined> {
  const { release }: Distribution = PROGRAMS[name];
  if (!release) return undefined;
  const folder = path.join(TOOLS, `release-${path.basename(release, '.tar.gz')}`);
  await installOnce(folder, () => download(release, folder));
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((file) => path.join(folder, file))
    .find((file) => path.basename(file) === name && isProgram(file));
}

/** A program's path: from KUBEBUILDER_ASSETS or PATH, else installed into .tools/. */
export async function findProgram(name: ProgramName): Promise<string> {
  const program =
    findOnPath(name) ??
    (await fromCondaForge(name)) ??
    (await fromDebian(name)) ??
    (await fromRelease(name));
  if (program) return program;
  throw new Error(`The tests need ${name}. Put it on PATH, or install micromamba to fetch it.`);
}
