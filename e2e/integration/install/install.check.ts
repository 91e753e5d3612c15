import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { findProgram } from '../../lab/control-plane/find-program';
import { startCrosscheck } from '../../lab/crosscheck-process';
import type { CrosscheckProcess } from '../../lab/crosscheck-process';
import type { ResourceList } from '@/lib/api/resource';
import manifest from '@/package.json';
import { packageRoot } from '@/server/common/package-root';

const work = mkdtempSync(path.join(tmpdir(), 'crosscheck-install-'));
const clone = path.join(work, 'clone');
const gitUrl = `git+file://${packageRoot}`;
const tarball = path.join(work, `${manifest.name}-${manifest.version}.tgz`);
/** Set by the `npm run` that started us, and not in a user's shell. */
const FROM_OUTER_NPM = /^npm_(package_|lifecycle_|command$|config_(local_|global_)?prefix$)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FROM_OUTER_NPM.test(name))),
  NODE_ENV: 'production' as const,
};

async function run(
  cwd: string,
  program: string,
  args: string[],
  PATH = process.env.PATH,
): Promise<string> {
  const options = { cwd, env: { ...env, PATH }, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

function newFolder(name: string): string {
  mkdirSync(path.join(work, name));
  return path.join(work, name);
}

async function expectDashboard(demo: CrosscheckProcess): Promise<void> {
  await demo.ready();
  const { resources } = await demo.get<ResourceList>('resources');
  const id = resources[0]?.id;
  expect(await (await fetch(`${demo.url}/r/${id}`)).text()).toContain(resources[0]?.name);
}

async function expectWorking(bin: string): Promise<void> {
  const PATH = [bin, process.env.PATH].join(path.delimiter);
  const version = await run(work, await findProgram('kubectl'), ['crosscheck', '--version'], PATH);
  expect(version.trim()).toBe(manifest.version);
  const demo = await startCrosscheck(['--demo'], { command: [path.join(bin, 'crosscheck')] });
  onTestFinished(() => demo.stop());
  await expectDashboard(demo);
}

beforeAll(async () => {
  await run(work, 'git', ['clone', packageRoot, clone]);
  await run(clone, 'npm', ['start', '--', '--version']);
  await run(clone, 'npm', ['pack', '--pack-destination', work]);
});
afterAll(() => rmSync(work, { recursive: true, force: true }));

it('is installed and built by `npm start` in a fresh clone', async () => {
  const command = [process.execPath, path.join(clone, 'bin/crosscheck.js')];
  const demo = await startCrosscheck([], { command });
  onTestFinished(() => demo.stop());
  await expectDashboard(demo);
  expect(await run(clone, 'git', ['status', '--short'])).toBe('');
});

it.each([
  ['git', [gitUrl]],
  ['git, with --install-links', ['--install-links', gitUrl]],
  ['the tarball', [tarball]],
])('installs globally from %s', async (name, args) => {
  const prefix = newFolder(`global from ${name}`);
  await run(work, 'npm', ['install', '--global', '--prefix', prefix, ...args]);
  await expectWorking(path.join(prefix, 'bin'));
});

it.each([
  ['the tarball', tarball],
  ['git', gitUrl],
])('installs into a project from %s', async (name, source) => {
  const project = newFolder(`project from ${name}`);
  writeFileSync(path.join(project, 'package.json'), '{}');
  await run(project, 'npm', ['install', source]);
  await expectWorking(path.join(project, 'node_modules/.bin'));
});
