import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '@/lib/model/time';

/** Each poll takes processor time from what is being measured. */
const POLL_EVERY = 50;
const PATIENCE = 4 * MINUTE;
const TICKS_A_SECOND = 100;

/** What it took to have every resource. */
export interface Run {
  seconds: number;
  mebibytes: number;
}

export const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);

export function percentile(values: number[], percent: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? NaN;
}

export const median = (values: number[]): number => percentile(values, 50);

export function medianRun(runs: Run[]): Run {
  return {
    seconds: median(runs.map(({ seconds }) => seconds)),
    mebibytes: median(runs.map(({ mebibytes }) => mebibytes)),
  };
}

export const secondsSince = (began: number): number => (performance.now() - began) / SECOND;

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Unlike `until`, it polls at an even pace, so that it can time things, and gives up on an error. */
export async function waitFor(what: string, probe: () => unknown): Promise<void> {
  const deadline = performance.now() + PATIENCE;
  while (!(await probe())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(POLL_EVERY);
  }
}

/** Peak resident memory. It is 0 once the process has ended. */
export function peakMebibytes(pid: number | undefined): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) / 1024;
  } catch (error) {
    if (process.platform === 'linux') return 0;
    throw new Error('Memory is measured only on Linux', { cause: error });
  }
}

/** Of all its threads, so far. */
export function cpuSeconds(pid: number | undefined): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user, system] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12);
  return (Number(user) + Number(system)) / TICKS_A_SECOND;
}

export async function ownCpuSeconds(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
