import type { Change } from '@/lib/api/overview';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { SILENCE_LIMIT } from './signal';
import type { Signal } from './signal';

const FIRST_RETRY = 250;
const SLOWEST_RETRY = 4 * SECOND;

/**
 * Keeps a stream open until the returned function is called. EventSource's own retry is not used:
 * it gives up for good on a proxy's error page, and never notices a connection that went silent.
 */
export function openStream(url: string, emit: (signal: Signal) => void): () => void {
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
    // Proxies cut long connections as a routine, so one break that mends at once is no news.
    else emit({ type: 'lost', since: brokeAt });
    timer = setTimeout(connect, Math.min(SLOWEST_RETRY, FIRST_RETRY * 2 ** failures));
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
