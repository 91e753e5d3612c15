import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until `probe` gives something truthy, and returns it. A probe that throws is tried again. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
  limit = 60_000,
): Promise<NonNullable<T>> {
  const deadline = performance.now() + limit;
  let cause: unknown;
  for (let pause = 10; performance.now() < deadline; pause = Math.min(2 * pause, 200)) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(pause);
  }
  throw new Error(`Gave up after ${limit / 1000} s of waiting for ${what}`, { cause });
}
