import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early, and quietly, when the signal is aborted. */
export async function pause(length: number, signal?: AbortSignal): Promise<void> {
  await sleep(length, undefined, { signal }).catch(() => undefined);
}
