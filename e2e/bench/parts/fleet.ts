import { startPostgres } from '../../lab/postgres';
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
  // The default of 100 is about what twenty collectors take.
  await postgres.query(url, 'alter system set max_connections = 200');
  await postgres.restart();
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
  const ask = async (expression: string): Promise<number> => {
    const [row] = (await postgres.query(url, `select (${expression}) as value`)) as [
      { value: string },
    ];
    return Number(row.value);
  };
  const others = 'datname = current_database() and pid != pg_backend_pid()';
  const connections = await ask(`select count(*) from pg_stat_activity where ${others}`);
  yield { work: 'connections to the database', value: connections };
  const bytes = await ask('pg_database_size(current_database())');
  yield { work: 'the database', value: bytes / 2 ** 20, unit: 'MiB' };
}
