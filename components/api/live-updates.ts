import { notifyManager, useQueryClient } from '@tanstack/react-query';
import type { QueryClient, QueryState } from '@tanstack/react-query';
import { useCallback, useEffect, useState, useSyncExternalStore } from 'react';
import type { Time } from '@/lib/model/time';
import { Refresher } from './refresher';
import { apiUrl, isSignedOut } from './request';
import { joinStream, SILENCE_LIMIT } from './shared-stream';
import type { Signal } from './shared-stream';

export type Connection = { state: 'connecting' | 'live' } | { state: 'lost'; since: Time };

const CONNECTING: Connection = { state: 'connecting' };
const LIVE: Connection = { state: 'live' };

/** Keeps the client's answers current, and reports on the connection. Returns how to stop. */
function startLiveUpdates(
  client: QueryClient,
  report: (connection: Connection) => void,
): () => void {
  const refresher = new Refresher(client);
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  let joined = false;

  // Each tab has its own timer, in case the tab that holds the stream hangs.
  function expectSignal(): void {
    const since = Date.now();
    clearTimeout(watchdog);
    watchdog = setTimeout(() => report({ state: 'lost', since }), SILENCE_LIMIT);
  }

  function receive(signal: Signal): void {
    if (signal.type === 'lost') {
      // EventSource does not say why it failed, and the session may have ended.
      void client.invalidateQueries({ queryKey: ['session'] }, { cancelRefetch: false });
      return report({ state: 'lost', since: signal.since });
    }
    expectSignal();
    report(LIVE);
    // Changes from before the connection are unknown, so everything is fetched again.
    if (signal.type === 'opened' || !joined) refresher.note();
    else if (signal.type === 'change') refresher.note(signal.change);
    joined = true;
  }

  expectSignal();
  const leave = joinStream(apiUrl('stream'), receive);
  return () => {
    leave();
    refresher.stop();
    clearTimeout(watchdog);
  };
}

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** A hidden tab may be frozen at any time, so it gives up the stream and catches up when shown. */
export function useLiveUpdates(): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState(CONNECTING);
  const hidden = useSyncExternalStore(
    onVisibilityChange,
    () => document.hidden,
    () => false,
  );

  useEffect(() => {
    if (hidden) return;
    const stop = startLiveUpdates(client, (next) => {
      // Keep the first report of a lost connection, which has the time when it was lost.
      setConnection((last) => (last.state === 'lost' && next.state === 'lost' ? last : next));
    });
    return () => {
      stop();
      setConnection((last) => (last.state === 'lost' ? last : CONNECTING));
    };
  }, [client, hidden]);

  return connection;
}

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
