// How long the cluster source takes to list many CRDs, or many objects, from a real API server.
// Usage: tsx e2e/bench/cluster-source.ts CRDS OBJECTS
import pLimit from 'p-limit';
import { startControlPlane } from '@/e2e/control-plane/control-plane';
import { FlakyLink } from '@/e2e/control-plane/flaky-link';
import { crdManifest } from '@/e2e/control-plane/manifests';
import { LOOPBACK } from '@/e2e/control-plane/ports';
import type { TestApi } from '@/e2e/control-plane/test-api';
import { until } from '@/e2e/control-plane/until';
import { createClusterSources } from '@/server/sources/cluster/cluster-sources';

const [crds = 1000, objects = 0] = process.argv.slice(2).map(Number);
const RUNS = 3;
const PATIENCE = 600_000;

async function fill(api: TestApi): Promise<void> {
  const limit = pLimit(8);
  const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);
  const widgets = await api.createCrd({ group: 'example.com', kind: 'Widget' });
  await limit.map(upTo(crds - 1), (index) =>
    api.create(crdManifest({ group: `g${index % 100}.example.com`, kind: `Kind${index}` })),
  );
  const spec = { padding: 'x'.repeat(1700) };
  await limit.map(upTo(objects), (index) => api.create(widgets.object(`w${index}`, { spec })));
  const last = `/apis/g${(crds - 2) % 100}.example.com/v1/kind${crds - 2}s`;
  if (crds > 1) await until('the last CRD to be served', () => api.request('GET', last), PATIENCE);
}

async function timeListing(kubeconfig: string): Promise<string> {
  const selection = { select: [], exclude: [] };
  const options = { kubeconfig, selection, contexts: [], clusterNames: [], namespaces: [] };
  const [source] = await createClusterSources({ ...options, logs: false });
  const listed = new Set<string>();
  let seen = 0;
  let lastListedAt = 0;
  const start = performance.now();
  source?.start((observations) => {
    for (const observation of observations) {
      if (observation.type === 'object' && !observation.supporting) seen += 1;
      if (observation.type !== 'coverage' || !observation.selected) continue;
      if (observation.state === 'listed') listed.add(observation.kind);
      lastListedAt = performance.now();
    }
  });
  await until('every kind', () => listed.size === crds, PATIENCE);
  await source?.stop();
  return `${listed.size} kinds and ${seen} objects in ${((lastListedAt - start) / 1000).toFixed(1)} s`;
}

const cluster = await startControlPlane();
const link = new FlakyLink(Number(new URL(cluster.url).port));
try {
  await fill(cluster.api);
  const kubeconfig = cluster.kubeconfig({ server: `https://${LOOPBACK}:${await link.listen()}` });
  for (let run = 1; run <= RUNS; run += 1) {
    link.connections = 0;
    console.log(`${await timeListing(kubeconfig)}, over ${link.connections} connections`);
  }
} finally {
  link.close();
  await cluster.stop();
}
