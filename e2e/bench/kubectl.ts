import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { findProgram } from '../lab/control-plane/find-program';
import type { Bench } from './bench';
import { peakMebibytes, secondsSince } from './measure';
import type { Run } from './measure';

const SAMPLE_MEMORY_EVERY = 20;

/** Has kubectl print every Widget. Its output goes to a file, so that no reader slows it down. */
export async function kubectl(bench: Bench, kubeconfig: string): Promise<Run> {
  const program = await findProgram('kubectl');
  const args = ['--kubeconfig', kubeconfig, 'get', 'widgets', '-A', '-o', 'json'];
  const home = bench.folder();
  const outputFile = path.join(home, 'output');
  const output = fs.openSync(outputFile, 'w');
  const began = performance.now();
  const env = { ...process.env, HOME: home };
  const child = spawn(program, args, { env, stdio: ['ignore', output, 'inherit'] });
  fs.closeSync(output);
  let mebibytes = 0;
  const sample = (): number => (mebibytes = Math.max(mebibytes, peakMebibytes(child.pid)));
  const sampler = setInterval(sample, SAMPLE_MEMORY_EVERY);
  await once(child, 'exit').finally(() => clearInterval(sampler));
  const seconds = secondsSince(began);

  const count = fs.readFileSync(outputFile, 'utf8').split('"kind": "Widget"').length - 1;
  if (count !== bench.widgets) throw new Error(`kubectl got ${count} of ${bench.widgets}`);
  return { seconds, mebibytes };
}
