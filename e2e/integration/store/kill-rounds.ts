import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { packageRoot } from '@/server/common/package-root';
import { checkSurvived } from './kill-check';
import type { Seen } from './kill-check';

/** Returns the last thing that the victim read. It dies `delay` ms after its start or first read. */
async function runAndKill(
  victim: string,
  dataDir: string,
  after: 'start' | 'read',
  delay: number,
): Promise<Seen | undefined> {
  const child = spawn(process.execPath, [victim, dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const killSoon = (): unknown => setTimeout(() => child.kill('SIGKILL'), delay);
  const lines = createInterface(child.stdout);
  let seen: Seen | undefined;
  lines.on('line', (line) => (seen = JSON.parse(line) as Seen));
  if (after === 'start') killSoon();
  else lines.once('line', killSoon);
  await once(child, 'close');
  assert.equal(child.signalCode, 'SIGKILL', 'the victim ended by itself');
  return seen;
}

/** Kills a busy store again and again, and checks it each time. Returns the last thing read. */
export async function killRounds(rounds: number): Promise<Seen | undefined> {
  // Within the project, where the bundle finds the SQLite driver.
  const parent = join(packageRoot, 'node_modules', '.cache');
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, 'kill-'));
  const [victim, dataDir] = [join(folder, 'victim.mjs'), join(folder, 'data')];
  const entryPoints = [join(packageRoot, 'e2e/integration/store/kill-victim.ts')];
  const external = ['@photostructure/sqlite', 'pg'];
  try {
    await build({
      entryPoints,
      outfile: victim,
      bundle: true,
      format: 'esm',
      platform: 'node',
      external,
    });
    let seen: Seen | undefined;
    for (let round = 0; round < rounds; round++) {
      // One kill in ten may fall in the start, while the database is created or recovered.
      const after = round % 10 === 0 ? 'start' : 'read';
      seen =
        (await runAndKill(
          victim,
          dataDir,
          after,
          (after === 'start' ? 150 : 0) + ((round * 37) % 150),
        )) ?? seen;
      await checkSurvived(dataDir, seen);
    }
    return seen;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
