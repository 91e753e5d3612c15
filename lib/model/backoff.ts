/** How long to wait after so many failures in a row: `first`, and then twice as long each time. */
export function backoff(failures: number, first: number, longest: number): number {
  return Math.min(first * 2 ** Math.max(0, failures - 1), longest);
}

/** One to two times `length`, so that what failed together does not come back together. */
export function jittered(length: number): number {
  return length * (1 + Math.random());
}
