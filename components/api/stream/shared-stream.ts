import { openStream } from './open-stream';
import type { Signal } from './signal';

type TabMessage = Signal | { type: 'joined' };

/** Runs `start` once this tab holds the lock. Returns how to stop it, or to stop waiting. */
function whileLeading(lock: string, start: () => () => void): () => void {
  const resignation = new AbortController();
  const { signal } = resignation;
  async function lead(): Promise<void> {
    if (signal.aborted) return;
    const stop = start();
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    stop();
  }
  // Locks can be refused, as where site data is blocked. The tab then has a stream of its own.
  void navigator.locks.request(lock, { signal }, lead).catch(lead);
  return () => resignation.abort();
}

/**
 * Joins the one stream that all tabs share, since HTTP/1.1 allows a browser only six connections.
 * Locks need a secure context; without one, each tab has its own stream.
 */
export function joinStream(url: string, listener: (signal: Signal) => void): () => void {
  if (!('locks' in navigator)) return openStream(url, listener);

  const channel = new BroadcastChannel(url);
  const tell = (message: TabMessage): void => channel.postMessage(message);
  /** Set only while this tab holds the stream. */
  let status: Signal | undefined;
  let left = false;

  channel.addEventListener('message', ({ data }: MessageEvent<TabMessage>) => {
    if (data.type !== 'joined') listener(data);
    else if (status) tell(status);
  });
  tell({ type: 'joined' });

  const resign = whileLeading(url, () =>
    openStream(url, (signal) => {
      if (left) return;
      status = signal.type === 'lost' ? signal : { type: 'alive' };
      tell(signal);
      listener(signal);
    }),
  );

  return () => {
    left = true;
    resign();
    channel.close();
  };
}
