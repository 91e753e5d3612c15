import pLimit from 'p-limit';
import { startControlPlane } from '@/e2e/control-plane/control-plane';
import { FlakyLink } from '@/e2e/control-plane/flaky-link';
import { crdManifest } from '@/e2e/control-plane/manifests';
import { LOOPBACK } from '@/e2e/control-plane/ports';
import type { TestApi } from '@/e2e/control-plane/test-api';
import { until } from '@/e2e/control-plane/until';
import type { KindSummary } from '@/lib/api/overview';
import { guessPlural } from '@/lib/model/kind';
import { MINUTE } from '@/lib/model/time';
import type { Bench } from '../bench';
import { launch } from '../launch';
import { median, medianRun, upTo } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

const GROUPS = 100;

/** Lists each kind too: the first list has the API server set it up, which a real cluster has long done. */
async function createKinds(api: TestApi, count: number): Promise<void> {
  const limit = pLimit(8);
  const kinds = upTo(count).map((i) => ({ group: `g${i % GROUPS}.example.com`, kind: `Kind${i}` }));
  await limit.map(kinds, (kind) => api.create(crdManifest(kind)));
  await limit.map(kinds, ({ group, kind }) => {
    const list = (): Promise<unknown> =>
      api.request('GET', `/apis/${group}/v1/${guessPlural(kind)}`);
    return until(`${kind} to be served`, list, 4 * MINUTE);
  });
}

export async function* crds(bench: Bench): AsyncIterable<Figure> {
  const count = bench.scaled(1000);
  const cluster = await startControlPlane();
  bench.defer(() => cluster.stop());
  await createKinds(cluster.api, count);
  const link = new FlakyLink(Number(new URL(cluster.url).port));
  bench.defer(() => link.close());
  const kubeconfig = cluster.kubeconfig({ server: `https://${LOOPBACK}:${await link.listen()}` });

  const runs = await bench.repeat(async () => {
    link.connections = 0;
    const crosscheck = await launch(bench, ['--kubeconfig', kubeconfig]);
    const run = await crosscheck.ready();
    const { kinds } = await crosscheck.process.get<{ kinds: KindSummary[] }>('kinds');
    const listed = kinds.filter(({ custom, state }) => custom && state === 'listed').length;
    if (listed !== count) throw new Error(`Ready with ${listed} of ${count} kinds`);
    await crosscheck.process.stop();
    return { ...run, connections: link.connections };
  });
  const { seconds, mebibytes } = medianRun(runs);
  yield { work: `${formatNumber(count)} CRDs, to ready`, value: seconds, unit: 's', atMost: 15 };
  yield { work: 'its peak memory', value: mebibytes, unit: 'MiB' };
  yield { work: 'connections', value: median(runs.map((run) => run.connections)), atMost: 12 };
}
