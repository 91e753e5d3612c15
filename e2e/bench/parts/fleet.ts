import { startPostgres } from '@/e2e/store/postgres';
import { readFigures, timeReads, usualReads } from '../api-reads';
import type { Bench } from '../bench';
import { launch } from '../launch';
import { startReplay } from '../load/replay';
import { medianRun, secondsSince, upTo } from '../measure';
import type { Run } from '../measure';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

const READ_ROUNDS = 10;

/** The collectors start one after another, as one machine stands in for many, and keep running. */
export async function* fleet(bench: Bench): AsyncIterable<Figure> {
  await bench.cluster();
  const postgres = await startPostgres();
  bench.defer(() => postgres.stop());
  const url = await postgres.createDatabase();
  const shared = ['--database-url', url, '--max-size', '100GiB'];

  const began = performance.now();
  const runs: Run[] = [];
  for (const index of upTo(bench.scaled(20, 2))) {
    const { kubeconfig } = await startReplay(bench, bench.widgets, `cluster-${index}`);
    const collector = await launch(bench, [
      ...shared,
      '--role',
      'collector',
      '--kubeconfig',
      kubeconfig,
    ]);
    runs.push(await collector.ready());
  }
  const seconds = secondsSince(began);
  const web = await launch(bench, [...shared, '--role', 'web']);
  await web.judged(runs.length * bench.widgets);

  const clusters = `${runs.length} clusters of ${formatNumber(bench.widgets)}`;
  yield { work: `${clusters} judged into PostgreSQL`, value: seconds, unit: 's' };
  yield* runFigures('one collector', medianRun(runs));
  const reads = [...(await usualReads(web)), 'resources?cluster=cluster-1'];
  yield* readFigures('over all of them', await timeReads(web, reads, (done) => done < READ_ROUNDS));
  const size = 'select pg_database_size(current_database()) as bytes';
  const [{ bytes }] = (await postgres.query(url, size)) as [{ bytes: string }];
  yield { work: 'the database', value: Number(bytes) / 2 ** 20, unit: 'MiB' };
}
