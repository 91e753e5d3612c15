import { startControlPlane } from '../../lab/control-plane/control-plane';
import { FlakyLink } from '../../lab/control-plane/flaky-link';
import { LOOPBACK } from '../../lab/control-plane/ports';
import type { KindSummary } from '@/lib/api/overview';
import type { Bench } from '../bench';
import { launch } from '../launch';
import { seedCrds } from '../load/seed';
import { median, medianRun } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

export async function* crds(bench: Bench): AsyncIterable<Figure> {
  const count = bench.scaled(1000);
  const cluster = await startControlPlane();
  bench.defer(() => cluster.stop());
  await seedCrds(cluster, count);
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
