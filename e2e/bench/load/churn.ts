import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlPlane } from '../../lab/control-plane/control-plane';
import { tokenOf } from '../../lab/control-plane/kubeconfig';
import type { JsonObject } from '@/lib/model/json';
import type { KubeObject } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { upTo, waitFor } from '../measure';
import { widget, WIDGETS_PATH, widgetStatus } from './widgets';

const WRITES_A_SECOND = 100;
/** An API server that cannot keep up slows the writes down, rather than being buried in them. */
const MOST_UNDER_WAY = 20;

/** Finds the serial of a write in any text that shows its Widget's status. */
export const SERIAL_PATTERN = /write (\d+) is in place/;

export interface Write {
  serial: number;
  index: number;
  at: Time;
  /** When a bare watcher heard of it. */
  watchedAt?: Time;
}

/** Serials go on from one churn to the next, as the Widgets still show the last one's. */
let lastSerial = 0;

async function watchBare(
  cluster: ControlPlane,
  onSerial: (serial: number) => void,
): Promise<() => void> {
  const { metadata } = await cluster.api.request<KubeObject>('GET', `${WIDGETS_PATH}?limit=1`);
  const url = `${cluster.url}${WIDGETS_PATH}?watch=true&resourceVersion=${metadata.resourceVersion}`;
  const headers = { authorization: `Bearer ${tokenOf('admin')}` };
  const request = https.get(url, { ca: cluster.certificate.cert, headers });
  const [input] = (await once(request, 'response')) as [IncomingMessage];
  const lines = createInterface({ input });
  lines.on('line', (line) => onSerial(Number(SERIAL_PATTERN.exec(line)?.[1])));
  return () => {
    lines.close();
    input.destroy();
  };
}

/** Writes statuses at 100 a second. `indexAt` picks each write's Widget, which must not be failing. */
export async function churn(
  cluster: ControlPlane,
  seconds: number,
  indexAt: (turn: number) => number,
  statusOf: (index: number, message: string, turn: number) => JsonObject = widgetStatus,
): Promise<Write[]> {
  const writes = new Map<number, Write>();
  const stopWatching = await watchBare(cluster, (serial) => {
    const write = writes.get(serial);
    if (write) write.watchedAt = Date.now();
  });
  const errors: unknown[] = [];
  let underWay = 0;
  const began = performance.now();
  try {
    for (const turn of upTo(seconds * WRITES_A_SECOND)) {
      const early = began + (turn * SECOND) / WRITES_A_SECOND - performance.now();
      if (early > 0) await sleep(early);
      await waitFor('the API server', () => underWay < MOST_UNDER_WAY);
      const [serial, index] = [++lastSerial, indexAt(turn)];
      writes.set(serial, { serial, index, at: Date.now() });
      underWay += 1;
      void cluster.api
        .patchStatus(widget(index), statusOf(index, `write ${serial} is in place`, turn))
        .catch((error: unknown) => errors.push(error))
        .finally(() => (underWay -= 1));
    }
    const all = [...writes.values()];
    await waitFor('the bare watcher', () => errors[0] ?? all.every(({ watchedAt }) => watchedAt));
    if (errors.length > 0) throw errors[0];
    return all;
  } finally {
    stopWatching();
  }
}

export function bareDelays(writes: Write[]): number[] {
  return writes.map(({ at, watchedAt = NaN }) => watchedAt - at);
}

export function writesASecond(writes: Write[]): number {
  const lasted = (writes.at(-1)?.at ?? NaN) - (writes[0]?.at ?? NaN);
  return ((writes.length - 1) * SECOND) / lasted;
}
