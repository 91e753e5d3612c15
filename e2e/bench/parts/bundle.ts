import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import { MIB } from '@/lib/capture/limits';
import type { JsonObject } from '@/lib/model/json';
import { SECOND, formatTime } from '@/lib/model/time';
import type { Bench } from '../bench';
import { formatNumber } from '../report';
import type { Figure } from '../report';
import { timeScan } from './scan';

const LOG_BYTES = 16 * MIB;
const OBJECTS_A_KIND = 100;
const START = Date.UTC(2025, 2, 4);

function listOf(
  apiVersion: string,
  kind: string,
  namespace: string,
  fields: (name: string) => JsonObject,
): string {
  const items = Array.from({ length: OBJECTS_A_KIND }, (_, index) => {
    const name = `item-${index}`;
    const metadata = {
      name,
      namespace,
      uid: `${namespace}-${kind}-${index}`,
      creationTimestamp: formatTime(START),
    };
    return { metadata, ...fields(name) };
  });
  return JSON.stringify({ apiVersion, kind: `${kind}List`, items }, null, 2);
}

/** Every line names a resource, and one in fifty is an error. */
function logOf(namespace: string): string {
  const lines: string[] = [];
  for (let size = 0, index = 0; size < LOG_BYTES; index++) {
    const ts = formatTime(START + (index * SECOND) / 20);
    const outcome =
      index % 50 === 0
        ? { level: 'error', msg: 'Reconciler error', error: 'no route to host' }
        : { level: 'info', msg: 'Reconciling' };
    const subject = { controllerKind: 'Widget', namespace, name: `item-${index % OBJECTS_A_KIND}` };
    const line = `${ts} ${JSON.stringify({ ts, ...outcome, ...subject, reconcileID: crypto.randomUUID() })}\n`;
    lines.push(line);
    size += line.length;
  }
  return lines.join('');
}

function* filesOf(namespace: string): Generator<[string, string]> {
  const spec = Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [`setting${index}`, `${namespace} value ${index}`]),
  );
  const status = {
    conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: formatTime(START) }],
  };
  yield [`pods/logs/${namespace}/item-0/manager.log`, logOf(namespace)];
  yield [`pods/${namespace}.json`, listOf('v1', 'Pod', namespace, () => ({ spec, status }))];
  yield [
    `custom-resources/widgets.example.com/${namespace}.json`,
    listOf('example.com/v1', 'Widget', namespace, () => ({ spec, status })),
  ];
  const eventAbout = (name: string): JsonObject => ({
    involvedObject: { apiVersion: 'example.com/v1', kind: 'Widget', namespace, name },
    type: 'Normal',
    reason: 'Reconciled',
    lastTimestamp: formatTime(START),
  });
  yield [`events/${namespace}.json`, listOf('v1', 'Event', namespace, eventAbout)];
}

async function writeBundle(file: string, namespaces: number): Promise<void> {
  const archive = pack();
  const written = pipeline(
    Readable.from(archive),
    createGzip({ level: 1 }),
    fs.createWriteStream(file),
  );
  for (let index = 0; index < namespaces; index++) {
    for (const [name, text] of filesOf(`team-${index}`)) {
      await new Promise((resolve) =>
        archive.entry({ name: `bundle/cluster-resources/${name}` }, text, resolve),
      );
    }
  }
  archive.finalize();
  await written;
}

/** Scans support bundles of growing size, to show that memory stays level and time grows in line. */
export async function* bundle(bench: Bench): AsyncIterable<Figure> {
  const file = path.join(bench.folder(), 'bundle.tar.gz');
  const costs: number[] = [];
  for (const mebibytes of [128, 512, 2048]) {
    const namespaces = bench.scaled((mebibytes * MIB) / LOG_BYTES);
    await writeBundle(file, namespaces);
    const { seconds, cpuSeconds, mebibytes: peak } = timeScan(file, namespaces * OBJECTS_A_KIND);
    costs.push(cpuSeconds / namespaces);
    const size = formatNumber((namespaces * LOG_BYTES) / MIB);
    yield { work: `a bundle with ${size} MiB of logs, once`, value: seconds, unit: 's' };
    yield { work: 'its peak memory', value: peak, unit: 'MiB', atMost: 500 };
  }
  const value = (costs.at(-1) ?? NaN) / Math.min(...costs);
  yield { work: 'CPU time a byte, the largest ÷ the cheapest', value, unit: '×', atMost: 1.5 };
}
