import { spawnSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import { MIB } from '@/lib/capture/limits';
import type { KubeObject } from '@/lib/model/kube';
import { packageRoot } from '@/server/common/package-root';
import type { Bench } from '../bench';
import { widget } from '../load/widgets';
import { median, secondsSince, upTo } from '../measure';
import type { Run } from '../measure';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

export function timeScan(file: string, expected: number): Run & { cpuSeconds: number } {
  const program = path.join(packageRoot, 'bin', 'crosscheck.js');
  const args = ['--import', REPORT_USAGE, program, 'scan', file, '--json'];
  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    maxBuffer: 1024 * MIB,
  });
  const seconds = secondsSince(began);
  const found = stdout ? (JSON.parse(stdout) as { resources: unknown[] }).resources.length : 0;
  if (found !== expected) throw new Error(`The scan listed ${found} of ${expected}. ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, mebibytes: maxRSS / 1024 };
}

const asItem = (object: KubeObject): string => dump([object], { skipInvalid: true });

function writeList(bench: Bench, count: number, make: (index: number) => KubeObject[]): string {
  const file = path.join(bench.folder(), 'list.yaml');
  writeFileSync(file, 'apiVersion: v1\nitems:\n');
  for (const index of upTo(count)) appendFileSync(file, make(index).map(asItem).join(''));
  appendFileSync(file, 'kind: List\n');
  return file;
}

/** A Widget in a namespace of its own, with an Event about it. */
function tenant(index: number, name: string): KubeObject[] {
  const { apiVersion, kind, metadata, ...rest } = widget(index);
  const namespace = `tenant-${index}`;
  const involvedObject = { apiVersion, kind, namespace, name };
  const event = { type: 'Normal', reason: 'Synced', lastTimestamp: metadata.creationTimestamp };
  return [
    { apiVersion, kind, metadata: { ...metadata, namespace, name }, ...rest },
    { apiVersion: 'v1', kind: 'Event', metadata: { namespace, name }, involvedObject, ...event },
  ];
}

export async function* scan(bench: Bench): AsyncIterable<Figure> {
  const medianSeconds = (file: string, count: number): number =>
    median(upTo(bench.runs).map(() => timeScan(file, count).seconds));

  const small = writeList(bench, 5, (index) => [widget(index)]);
  yield {
    work: '`scan` of five resources',
    value: medianSeconds(small, 5),
    unit: 's',
    atMost: 0.5,
  };

  const tenants = bench.scaled(5000);
  const distinct = writeList(bench, tenants, (index) => tenant(index, `cache-${index}`));
  const namesakes = writeList(bench, tenants, (index) => tenant(index, 'cache'));
  yield {
    work: `${formatNumber(tenants)} resources of one name ÷ as many with distinct names`,
    value: medianSeconds(namesakes, tenants) / medianSeconds(distinct, tenants),
    unit: '×',
    atMost: 1.5,
  };

  for (const [megabytes, mostMebibytes] of [
    [50, 300],
    [500, 1024],
  ] as const) {
    const count = bench.scaled((megabytes * 1e6) / asItem(widget(1000)).length);
    const list = writeList(bench, count, (index) => [widget(index)]);
    const work = `a YAML List of ${formatNumber(count)} resources (${bench.scaled(megabytes)} MB), once`;
    yield* runFigures(work, timeScan(list, count), mostMebibytes);
  }
}
