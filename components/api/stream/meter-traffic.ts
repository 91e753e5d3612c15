import { apiUrl } from '../request';
import type { ByteBudget } from './byte-budget';

/** Charges the budget with what every tab fetches, as it crossed the wire. Returns how to stop. */
export function meterTraffic(budget: ByteBudget): () => void {
  const tabs = new BroadcastChannel(apiUrl('traffic'));
  tabs.addEventListener('message', ({ data }: MessageEvent<number>) => budget.spend(data));

  const observer = new PerformanceObserver((entries) => {
    for (const entry of entries.getEntries() as PerformanceResourceTiming[]) {
      // The stream's entry comes when it closes, with hours of traffic in it.
      if (entry.initiatorType !== 'fetch' || !entry.name.includes(apiUrl(''))) continue;
      budget.spend(entry.transferSize);
      tabs.postMessage(entry.transferSize);
    }
  });
  observer.observe({ type: 'resource' });

  return () => {
    observer.disconnect();
    tabs.close();
  };
}
