import { Gauge } from 'prom-client';
import type { Registry } from 'prom-client';

export function addGauge(
  registry: Registry,
  name: string,
  help: string,
  labelNames: string[] = [],
): Gauge {
  return new Gauge({ name: `crosscheck_${name}`, help, labelNames, registers: [registry] });
}
