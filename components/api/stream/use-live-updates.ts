import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { CONNECTING, startLiveUpdates } from './live-updates';
import type { Connection } from './live-updates';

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
      // The first word of a loss is the one that knows when it began.
      setConnection((last) => (last.state === 'lost' && next.state === 'lost' ? last : next));
    });
    return () => {
      stop();
      setConnection((last) => (last.state === 'lost' ? last : CONNECTING));
    };
  }, [client, hidden]);

  return connection;
}
