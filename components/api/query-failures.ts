import { notifyManager, useQueryClient } from '@tanstack/react-query';
import type { QueryState } from '@tanstack/react-query';
import { useCallback, useSyncExternalStore } from 'react';
import { isSignedOut } from './request';

/** The state of the first query on screen that passes a test. */
function useQueryWhere(test: (state: QueryState) => boolean): QueryState | undefined {
  const cache = useQueryClient().getQueryCache();
  const subscribe = useCallback(
    (listener: () => void) => cache.subscribe(notifyManager.batchCalls(listener)),
    [cache],
  );
  const find = (): QueryState | undefined =>
    cache.getAll().find((query) => test(query.state) && query.isActive())?.state;
  return useSyncExternalStore(subscribe, find, () => undefined);
}

/** An answer that is still on screen although it could not be fetched again. */
export function useRefreshFailure(): QueryState | undefined {
  return useQueryWhere(({ error, data }) => error !== null && data !== undefined);
}

export function useSignedOut(): boolean {
  return useQueryWhere(({ error }) => isSignedOut(error)) !== undefined;
}
