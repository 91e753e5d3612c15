import { collectDefaultMetrics, Counter, Registry } from 'prom-client';
import type { Gauge } from 'prom-client';
import manifest from '@/package.json';
import type { DeliveryHealth } from '@/server/alerts/notifier';
import { addGauge, measureStore } from './store-metrics';
import type { MeasuredStore } from './store-metrics';

export interface Measured {
  /** Absent in a process that only collects. */
  store?: MeasuredStore;
  deliveries: DeliveryHealth[];
}

export const CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

const ofProcess = new Registry();
collectDefaultMetrics({ register: ofProcess });
addGauge(ofProcess, 'build_info', 'Always 1.', ['version']).set({ version: manifest.version }, 1);

function measureDeliveries(registry: Registry, deliveries: DeliveryHealth[]): void {
  const gauge = (name: string, help: string): Gauge => addGauge(registry, name, help, ['receiver']);
  const sender = gauge('alert_sender', 'Whether this process notifies the receiver.');
  const failures = gauge('alert_consecutive_failures', 'Failed requests since the last success.');
  const requests = new Counter({
    name: 'crosscheck_alert_requests_total',
    help: 'Requests to receivers of alerts.',
    labelNames: ['receiver', 'outcome'],
    registers: [registry],
  });
  for (const { receiver, isSender, delivered, failed, failing } of deliveries) {
    sender.set({ receiver }, Number(isSender));
    failures.set({ receiver }, failing);
    requests.inc({ receiver, outcome: 'delivered' }, delivered);
    requests.inc({ receiver, outcome: 'failed' }, failed);
  }
}

/** Each scrape has a registry of its own, so that no series outlives its cluster. */
export async function scrape({ store, deliveries }: Measured): Promise<string> {
  const registry = new Registry();
  measureDeliveries(registry, deliveries);
  if (store) await measureStore(registry, store);
  return Registry.merge([registry, ofProcess]).metrics();
}
