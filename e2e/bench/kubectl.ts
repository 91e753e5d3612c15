import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findProgram } from '../../lab/control-plane/find-program';
import type { Bench } from '../bench';
import { WIDGETS_PATH } from '../load/widgets';
import { peakMebibytes, secondsSince, waitFor } from '../measure';
import type { Run } from '../measure';

/** Runs another program until it has every Widget. */
export type Peer = (bench: Bench, kubeconfig: string) => Promise<Run>;

const SAMPLE_MEMORY_EVERY = 20;
const READ_SCREEN_EVERY = 100;

/** Its output goes to a file, so that no reader slows it down. */
async function runToEnd(
  bench: Bench,
  [program = '', ...args]: string[],
  countIn: (output: string) => number,
): Promise<Run> {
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

  const count = countIn(fs.readFileSync(outputFile, 'utf8'));
  if (count !== bench.widgets) throw new Error(`${program} got ${count} of ${bench.widgets}`);
  return { seconds, mebibytes };
}

function script(name: string): Peer {
  const file = path.join(import.meta.dirname, name);
  return (bench, kubeconfig) =>
    runToEnd(bench, [process.execPath, file, kubeconfig, WIDGETS_PATH], Number);
}

export const floor = script('floor.mjs');
export const informer = script('informer.mjs');

export const kubectl: Peer = async (bench, kubeconfig) => {
  const args = ['--kubeconfig', kubeconfig, 'get', 'widgets', '-A', '-o', 'json'];
  const countIn = (output: string): number => output.split('"kind": "Widget"').length - 1;
  return runToEnd(bench, [await findProgram('kubectl'), ...args], countIn);
};

/** It needs a terminal, so it runs in a tmux server of its own, until its title shows the count. */
export const k9s: Peer = async (bench, kubeconfig) => {
  const [program, tmuxProgram] = [await findProgram('k9s'), await findProgram('tmux')];
  const home = bench.folder();
  // It would ask GitHub for its latest release.
  fs.writeFileSync(path.join(home, 'config.yaml'), 'k9s:\n  skipLatestRevCheck: true\n');
  const env = { ...process.env, HOME: home, K9S_CONFIG_DIR: home, K9S_LOGS_DIR: home };
  const tmux = async (...args: string[]): Promise<string> => {
    const own = ['-S', path.join(home, 'socket'), '-f', '/dev/null'];
    return (await promisify(execFile)(tmuxProgram, [...own, ...args], { env })).stdout;
  };
  const flags = ['--kubeconfig', kubeconfig, '--readonly', '--splashless', '-A', '-c', 'widgets'];
  const terminal = ['new-session', '-d', '-x', '200', '-y', '50', '-P', '-F', '#{pane_pid}'];
  const began = performance.now();
  const pid = Number(await tmux(...terminal, program, ...flags));
  try {
    await waitFor('k9s to show every Widget', async () => {
      await sleep(READ_SCREEN_EVERY);
      const screen = await tmux('capture-pane', '-p');
      return screen.replaceAll(',', '').includes(`[${bench.widgets}]`);
    });
    return { seconds: secondsSince(began), mebibytes: peakMebibytes(pid) };
  } finally {
    if (peakMebibytes(pid) > 0) process.kill(pid, 'SIGKILL');
  }
};
