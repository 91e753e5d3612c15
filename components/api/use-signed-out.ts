import { notifyManager, useQueryClient } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore } from 'react';
import { isSignedOut } from './request';

/** Whether the session has ended, as shown by any answer that the page waits for. */
export function useSignedOut(): boolean {
  const cache = useQueryClient().getQueryCache();
  const subscribe = useCallback(
    (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener)),
    [cache],
  );
  const wasRefused = (): boolean =>
    cache.getAll().some((query) => isSignedOut(query.state.error) && query.isActive());
  return useSyncExternalStore(subscribe, wasRefused, () => false);
}
