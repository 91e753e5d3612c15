// The benchmark, described in docs/performance.md.
import { Argument, Command, InvalidArgumentError } from 'commander';
import { SECOND } from '@/lib/model/time';
import { asShipped } from './as-shipped';
import { Bench } from './bench';
import type { Part } from './bench';
import { browser } from './parts/browser';
import { bundle } from './parts/bundle';
import { cost } from './parts/cost';
import { crds } from './parts/crds';
import { fleet } from './parts/fleet';
import { large } from './parts/large';
import { restart } from './parts/restart';
import { scan } from './parts/scan';
import { secret } from './parts/secret';
import { start } from './parts/start';
import { streams } from './parts/streams';
import { describeMachine, failureRow, figureRow, isMissed, TABLE_HEAD } from './report';

/** In the order in which they run. `cost` leaves its Secrets in the shared cluster, so it is late. */
const USUAL_PARTS = {
  scan,
  platform: asShipped('platform'),
  start,
  restart,
  secret,
  browser,
  streams,
  large,
  cost,
  crds,
};
const PARTS: Record<string, Part> = { ...USUAL_PARTS, bundle, fleet };

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[parts...]').choices(Object.keys(PARTS)).default(Object.keys(USUAL_PARTS)),
  )
  .option('--scale <factor>', 'multiplies every load and duration', positive, 1)
  .option('--runs <count>', 'how many runs a median is taken of', positive, 3)
  .parse();
const [chosen] = command.processedArgs as [string[]];
const { scale, runs } = command.opts<{ scale: number; runs: number }>();
const bench = new Bench(scale, Math.ceil(runs));

async function runPart(name: string, part: Part): Promise<void> {
  const began = performance.now();
  try {
    for await (const figure of part(bench)) {
      console.log(figureRow(name, figure, scale === 1));
      if (scale === 1 && isMissed(figure)) process.exitCode = 1;
    }
  } catch (error) {
    console.log(failureRow(name, error));
    console.error(error);
    process.exitCode = 1;
  }
  await bench.cleanUp();
  console.error(`${name} took ${Math.round((performance.now() - began) / SECOND)} s`);
}

// An exit, unlike a signal, ends the servers that were started.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(2));

console.log(`${describeMachine()} Scale ${scale}, medians of ${bench.runs}.\n\n${TABLE_HEAD}`);
for (const [name, part] of Object.entries(PARTS)) {
  if (chosen.includes(name)) await runPart(name, part);
}
await bench.close();
process.exit();
