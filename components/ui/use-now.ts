import { useSyncExternalStore } from 'react';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

const TICK = 5 * SECOND;

const listeners = new Set<() => void>();
let now = Date.now();
let timer: ReturnType<typeof setInterval> | undefined;

function tick(): void {
  now = Date.now();
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) {
    now = Date.now();
    timer = setInterval(tick, TICK);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** The browser's clock, to within a few seconds. One timer serves the whole page. */
export function useNow(): Time {
  return useSyncExternalStore(
    subscribe,
    () => now,
    () => now,
  );
}
