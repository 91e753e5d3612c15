// npm run soak [-- MINUTES]: the built crosscheck under churn and faults. Fails unless its memory
// is flat, and it agrees with the cluster at the end.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { FaultProxy } from '../lab/control-plane/fault-proxy';
import { startCrosscheck } from '../lab/crosscheck-process';
import type { CrosscheckProcess } from '../lab/crosscheck-process';
import { anyChange, Churn } from '../integration/reliability/churn';
import { untilConverged } from '../integration/reliability/convergence';
import { FAULTS } from '../integration/reliability/faults';
import { startStage } from '../integration/reliability/stage';
import type { Stage } from '../integration/reliability/stage';
import { installWidgetOperator } from '../integration/reliability/widget-operator';
import type { ResourceList } from '@/lib/api/resource';
import { MINUTE, SECOND } from '@/lib/model/time';
import { packageRoot } from '@/server/common/package-root';
import { readTrends } from './memory-trend';

const MINUTES = Number(process.argv[2] ?? 30);
const WIDGETS = 200;
const CHANGE_EVERY = 40;
const CALM_FOR = 45 * SECOND;
const FAULT_FOR = 10 * SECOND;
const VISIT_FOR = 5 * SECOND;
const VISITORS = 3;
/** Short, so that the database stops growing, and SQLite's caches stop filling, early in the run. */
const RETENTION = '4m';

if (!(MINUTES >= 2)) throw new Error('Give the length in minutes, at least 2');

/** Returns how many steps were taken. */
async function repeatUntil(end: number, step: (count: number) => Promise<void>): Promise<number> {
  let count = 0;
  while (performance.now() < end) await step(count++);
  return count;
}

async function change(churn: Churn, seed: number): Promise<void> {
  const changes = fc.sample(anyChange, { seed, numRuns: 1 });
  await Promise.all([sleep(CHANGE_EVERY), ...changes.map((each) => churn.apply(each))]);
}

async function strike(proxy: FaultProxy, count: number): Promise<void> {
  const faults = Object.entries(FAULTS);
  const [name, start] = faults[count % faults.length] ?? [];
  console.log(`Fault ${count + 1}: ${name}`);
  const mend = start?.(proxy);
  await sleep(FAULT_FOR);
  mend?.();
  await sleep(CALM_FOR);
}

/** Reads what an open dashboard does, and leaves without a goodbye. */
async function visit(crosscheck: CrosscheckProcess): Promise<void> {
  const stream = await fetch(`${crosscheck.url}/api/v1/stream`);
  const { resources } = await crosscheck.get<ResourceList>('resources?sort=changed&limit=1');
  const timelines = resources.map(({ id }) => `resources/${id}/timeline`);
  for (const apiPath of ['inbox', 'kinds', 'sources', ...timelines]) await crosscheck.get(apiPath);
  await sleep(VISIT_FOR);
  await stream.body?.cancel();
}

function startProbed(stage: Stage, samplesFile: string): Promise<CrosscheckProcess> {
  const probe = ['--expose-gc', '--import', path.join(import.meta.dirname, 'memory-probe.mjs')];
  return startCrosscheck(['--kubeconfig', stage.kubeconfig(), '--retention', RETENTION], {
    command: [process.execPath, ...probe, path.join(packageRoot, 'bin/crosscheck.js')],
    env: { MEMORY_SAMPLES: samplesFile },
  });
}

async function soak(stage: Stage): Promise<boolean> {
  const { api } = stage.plane;
  const operator = await installWidgetOperator(stage, 'soak');
  const churn = new Churn(api, operator);
  await churn.populate(WIDGETS);
  const samplesFile = path.join(stage.newFolder(), 'memory.jsonl');
  const crosscheck = await startProbed(stage, samplesFile);
  try {
    await crosscheck.ready();
    console.log(`Soaking ${crosscheck.url} for ${MINUTES} minutes. Samples: ${samplesFile}`);
    const end = performance.now() + MINUTES * MINUTE;
    const [changes, faults] = await Promise.all([
      repeatUntil(end, (count) => change(churn, count)),
      repeatUntil(end, (count) => strike(stage.proxy, count)),
      ...Array.from({ length: VISITORS }, () => repeatUntil(end, () => visit(crosscheck))),
    ]);
    const trends = readTrends(samplesFile);
    for (const { measure, sixths, isFlat } of trends) {
      console.log(`${measure}, MiB: ${sixths.join(' ')} (${isFlat ? 'flat' : 'GROWS'})`);
    }
    await untilConverged(crosscheck, api, operator.widgets);
    console.log(`After ${changes} changes and ${faults} faults, it agrees with the cluster.`);
    // Starting over frees the engine's memory, and so would hide a leak.
    const errors = crosscheck.stdout.split('\n').filter((line) => line.includes('"error"'));
    for (const line of errors) console.log(line);
    return errors.length === 0 && trends.every(({ isFlat }) => isFlat);
  } catch (cause) {
    await crosscheck.stop();
    const ending = `Its exit code was ${await crosscheck.exited}, and it said:`;
    throw new Error(`${ending}\n${crosscheck.stdout}${crosscheck.stderr}`, { cause });
  } finally {
    await crosscheck.stop();
  }
}

const stage = await startStage();
process.exitCode = (await soak(stage).finally(() => stage.stop())) ? 0 : 1;
