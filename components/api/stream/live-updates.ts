import type { QueryClient } from '@tanstack/react-query';
import type { Time } from '@/lib/model/time';
import { apiUrl } from '../request';
import { ByteBudget } from './byte-budget';
import { meterTraffic } from './meter-traffic';
import { Refresher } from './refresher';
import { joinStream } from './shared-stream';
import { SILENCE_LIMIT } from './signal';
import type { Signal } from './signal';

export type Connection = { state: 'connecting' | 'live' } | { state: 'lost'; since: Time };

export const CONNECTING: Connection = { state: 'connecting' };
const LIVE: Connection = { state: 'live' };

/** Keeps the client's answers current, and reports on the connection. Returns how to stop. */
export function startLiveUpdates(
  client: QueryClient,
  report: (connection: Connection) => void,
): () => void {
  const budget = new ByteBudget();
  const refresher = new Refresher(client, budget);
  let watchdog: ReturnType<typeof setTimeout> | undefined;
  let joined = false;

  // Each tab keeps its own watch, in case it is the tab with the stream that hangs.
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
    // Nobody said what changed before now, and a restarted server may even have another database.
    if (signal.type === 'opened' || !joined) refresher.note();
    else if (signal.type === 'change') refresher.note(signal.change);
    joined = true;
  }

  expectSignal();
  const stopMetering = meterTraffic(budget);
  const leave = joinStream(apiUrl('stream'), receive);
  return () => {
    leave();
    stopMetering();
    refresher.stop();
    clearTimeout(watchdog);
  };
}
