// Measures the store alone: tsx e2e/bench/store.ts [--resources N] [--database-url URL]
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { ResourceQuery } from '@/lib/api/queries';
import { SECOND } from '@/lib/model/time';
import type { ResourceChange } from '@/server/engine/batch';
import { fromJson } from '@/server/store/database/text';
import { openStore } from '@/server/store/open-store';
import { EVERYTHING } from '@/server/store/scope';
import type { Scope } from '@/server/store/scope';
import type { SourceWriter, Store } from '@/server/store/store';
import { sampleBatch } from '@/server/store/testing/batches';
import { firstSight, idOf, secretDeleted, statusUpdate } from '../store/load';

const FIRST = 20_000;
const READS = 20;

const { values: options } = parseArgs({
  options: { resources: { type: 'string', default: '200000' }, 'database-url': { type: 'string' } },
});
const resources = Number(options.resources);

interface Cost {
  wall: number;
  cpu: number;
}

async function measure(work: () => Promise<unknown>): Promise<Cost> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(usage);
  return { wall: performance.now() - start, cpu: (user + system) / 1000 };
}

function report(name: string, { wall, cpu }: Cost): void {
  console.log(
    `| ${name.padEnd(44)} | ${wall.toFixed(0).padStart(7)} | ${cpu.toFixed(0).padStart(7)} |`,
  );
}

/** Making the changes is not counted. */
async function commitAll(
  writer: SourceWriter,
  [from, to]: [number, number],
  batchSize: number,
  changeOf: (index: number) => ResourceChange,
): Promise<Cost> {
  const total = { wall: 0, cpu: 0 };
  for (let start = from; start < to; start += batchSize) {
    const length = Math.min(batchSize, to - start);
    // Parsed, as objects from a cluster are.
    const text = JSON.stringify(Array.from({ length }, (_, i) => changeOf(start + i)));
    const batch = sampleBatch(fromJson(text));
    const { wall, cpu } = await measure(() => writer.commit(batch));
    total.wall += wall;
    total.cpu += cpu;
  }
  return total;
}

async function percentile95(read: () => Promise<unknown>): Promise<Cost> {
  const costs: Cost[] = [];
  for (let i = 0; i < READS; i++) costs.push(await measure(read));
  const pick = (field: keyof Cost): number =>
    costs.map((cost) => cost[field]).sort((a, b) => a - b)[Math.ceil(READS * 0.95) - 1] ?? NaN;
  return { wall: pick('wall'), cpu: pick('cpu') };
}

function readsOf(store: Store): Record<string, () => Promise<unknown>> {
  const grants = ['team-1', 'team-2'].map((namespace) => ({
    source: 'load',
    group: '*',
    kind: '*',
    namespace,
  }));
  const team: Scope = { everything: false, user: 'reader', grants };
  const list =
    (query: Partial<ResourceQuery>, scope: Scope = EVERYTHING) =>
    () =>
      store.resources(scope, { sort: 'worst', limit: 100, ...query });
  return {
    'list, worst first': list({}),
    'list, half way down': list({ offset: resources / 2 }),
    'list by name': list({ sort: 'name' }),
    'list by kind': list({ sort: 'kind' }),
    'list by namespace, reversed': list({ sort: 'namespace', reverse: true }),
    'list by change': list({ sort: 'changed' }),
    'filter by cluster': list({ cluster: 'load' }),
    'filter by kind': list({ kind: 'Widget39' }),
    'filter by namespace': list({ namespace: 'team-49' }),
    'filter by state': list({ state: 'failed' }),
    'filter by state, by name': list({ state: 'failed', sort: 'name' }),
    'filter by rule': list({ rule: 'missing-reference' }),
    'filter by labels, few match': list({ labels: 'app=app-5' }),
    'filter by labels, many match': list({ labels: 'tier=web' }),
    'search, few match': list({ q: 'get-1999' }),
    'search, all match': list({ q: 'widget' }),
    'list in two namespaces’ scope': list({}, team),
    inbox: () => store.inbox(EVERYTHING, { limit: 100 }),
    'inbox in two namespaces’ scope': () => store.inbox(team, { limit: 100 }),
    findings: () => store.findings(EVERYTHING, { limit: 100 }),
    kinds: () => store.kinds(EVERYTHING),
    sources: () => store.sources(EVERYTHING),
    resource: () => store.resource(EVERYTHING, idOf(4)),
    timeline: () => store.timeline(EVERYTHING, idOf(3), {}),
  };
}

async function run(store: Store): Promise<void> {
  const writer = await store.openSource({ key: 'load', cluster: 'load', type: 'cluster' });
  if (!writer) throw new Error('Another benchmark is using this database');
  console.log(`| ${'work'.padEnd(44)} | wall ms |  CPU ms |\n| --- | --: | --: |`);
  report(`commit the first ${FIRST}`, await commitAll(writer, [0, FIRST], 2000, firstSight));
  report(
    `commit the rest of ${resources}`,
    await commitAll(writer, [FIRST, resources], 2000, firstSight),
  );
  const scattered = (index: number): ResourceChange => statusUpdate((index * 7919) % resources, 1);
  report('5000 scattered updates, 500 a batch', await commitAll(writer, [0, 5000], 500, scattered));
  report(
    'open 10000 findings in one batch',
    await commitAll(writer, [0, 10_000], 10_000, secretDeleted),
  );
  for (const [name, read] of Object.entries(readsOf(store)))
    report(`${name} (p95)`, await percentile95(read));
  report('recall', await measure(() => writer.recall()));
  report(
    'prune, a sweep of every resource',
    await measure(() => store.prune({ maxAge: SECOND, maxBytes: Infinity })),
  );
  await writer.close();
}

const dataDir = mkdtempSync(join(tmpdir(), 'crosscheck-bench-'));
const databaseUrl = options['database-url'];
const store = await openStore(databaseUrl ? { databaseUrl } : { dataDir });
try {
  await run(store);
  const file = statSync(join(dataDir, 'crosscheck.db'), { throwIfNoEntry: false });
  if (file) console.log(`\nThe file takes ${Math.round(file.size / 2 ** 20)} MiB.`);
} finally {
  await store.close();
  rmSync(dataDir, { recursive: true });
}
