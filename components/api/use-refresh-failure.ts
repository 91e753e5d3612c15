import { notifyManager, useQueryClient } from '@tanstack/react-query';
import type { QueryState } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore } from 'react';

/** The state of an answer that is still on screen although it could not be fetched again. */
export function useRefreshFailure(): QueryState | undefined {
  const cache = useQueryClient().getQueryCache();
  const subscribe = useCallback(
    (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener)),
    [cache],
  );
  const findFailure = (): QueryState | undefined =>
    cache
      .getAll()
      .find((query) => query.state.error && query.state.data !== undefined && query.isActive())
      ?.state;
  return useSyncExternalStore(subscribe, findFailure, () => undefined);
}
