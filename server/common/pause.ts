import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early, and quietly, when the signal is aborted. */
export async function pause(length: number, signal?: AbortSignal): Promise<void> {
  await sleep(length, undefined, { signal }).catch(() => undefined);
}

/** One to two times `length`, so that what failed together does not come back together. */
export function jittered(length: number): number {
  return length * (1 + Math.random());
}

export function backoff(failures: number, first: number, longest: number): number {
  return jittered(Math.min(first * 2 ** Math.max(0, failures - 1), longest / 2));
}
