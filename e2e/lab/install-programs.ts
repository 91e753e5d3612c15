// Installs what the tests need before they start, so that no test's time limit pays for it.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findProgram } from './control-plane/find-program';
import { PROGRAMS } from './control-plane/programs';
import type { ProgramName } from './control-plane/programs';
import { findChromium } from './chromium';

const hasChromium = (): boolean => existsSync(findChromium() ?? chromium.executablePath());

function succeeds(program: string, args: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(program, args, { stdio: 'inherit', env }).status === 0;
}

/** As root, in a container, the system's package comes first: it brings the libraries it needs. */
function installChromium(): void {
  if (process.getuid?.() === 0 && succeeds('apt-get', ['update', '-qq'])) {
    succeeds('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', 'chromium']);
  }
  if (!hasChromium()) succeeds('npx', ['playwright', 'install', 'chromium']);
  if (!hasChromium()) throw new Error('The tests need Chromium, on PATH or at CHROMIUM_PATH.');
}

if (!hasChromium()) installChromium();
for (const program of Object.keys(PROGRAMS)) await findProgram(program as ProgramName);
