import type { Change } from '@/lib/api/overview';
import { backoff } from '@/lib/model/backoff';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** What the tab that holds the stream tells itself and the others. */
export type Signal =
  | { type: 'opened' }
  | { type: 'alive' }
  | { type: 'change'; change: Change }
  | { type: 'lost'; since: Time };

/** The server pings every 10 seconds, so this is two pings missed. */
export const SILENCE_LIMIT = 25 * SECOND;

const FIRST_RETRY = 250;
const SLOWEST_RETRY = 4 * SECOND;

/**
 * Keeps a stream open until the returned function is called. EventSource's own retry is not used:
 * it gives up for good on a proxy's error page, and never notices a connection that went silent.
 */
function openStream(url: string, emit: (signal: Signal) => void): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let brokeAt: Time = Date.now();

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  function retry(): void {
    close();
    if (failures === 0) brokeAt = Date.now();
    // Proxies cut long connections as a routine, so only a second failure in a row is reported.
    else emit({ type: 'lost', since: brokeAt });
    timer = setTimeout(connect, backoff(failures + 1, FIRST_RETRY, SLOWEST_RETRY));
    failures += 1;
  }

  function heard(signal: Signal): void {
    failures = 0;
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_LIMIT);
    emit(signal);
  }

  function connect(): void {
    source = new EventSource(url);
    source.addEventListener('open', () => heard({ type: 'opened' }));
    source.addEventListener('ping', () => heard({ type: 'alive' }));
    source.addEventListener('change', (event: MessageEvent<string>) => {
      heard({ type: 'change', change: JSON.parse(event.data) as Change });
    });
    source.addEventListener('error', retry);
    timer = setTimeout(retry, SILENCE_LIMIT);
  }

  connect();
  return close;
}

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
