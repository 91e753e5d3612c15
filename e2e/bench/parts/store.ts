import { firstSight, secretDeleted, statusUpdate } from '../../integration/store/load';
import type { ResourceChange } from '@/server/engine/batch';
import { fromJson } from '@/server/store/database/text';
import { openStore } from '@/server/store/open-store';
import type { SourceWriter } from '@/server/store/store';
import { sampleBatch } from '@/server/store/testing/batches';
import type { Bench } from '../bench';
import { ownCpuSeconds, upTo } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

/** As the collector's, when it has a backlog. */
const BATCH = 2000;

/** Making the changes is not counted. */
async function commitAll(
  writer: SourceWriter,
  count: number,
  changeOf: (turn: number) => ResourceChange,
): Promise<number> {
  let seconds = 0;
  for (let first = 0; first < count; first += BATCH) {
    const changes = upTo(Math.min(BATCH, count - first)).map((offset) => changeOf(first + offset));
    // Parsed, as objects from a cluster are.
    const batch = sampleBatch(fromJson(JSON.stringify(changes)));
    seconds += await ownCpuSeconds(() => writer.commit(batch));
  }
  return seconds;
}

export async function* store(bench: Bench): AsyncIterable<Figure> {
  const sqlite = await openStore({ dataDir: bench.folder() });
  bench.defer(() => sqlite.close());
  const writer = await sqlite.openSource({ key: 'load', cluster: 'load', type: 'cluster' });
  if (!writer) throw new Error('The new database is locked');
  bench.defer(() => writer.close());

  const [first, all] = [bench.widgets, 10 * bench.widgets];
  const steps: [string, number, (turn: number) => ResourceChange][] = [
    ['first resources', first, firstSight],
    ['further resources', all - first, (turn) => firstSight(first + turn)],
    ['scattered updates', bench.scaled(5000), (turn) => statusUpdate((turn * 7919) % all, 1)],
    ['new findings', bench.scaled(10_000), secretDeleted],
  ];
  const unit = 's of CPU';
  for (const [name, count, changeOf] of steps) {
    const value = await commitAll(writer, count, changeOf);
    yield { work: `commit ${formatNumber(count)} ${name}`, value, unit };
  }
  yield {
    work: `recall ${formatNumber(all)}`,
    value: await ownCpuSeconds(() => writer.recall()),
    unit,
  };
  const sweep = (): Promise<unknown> => sqlite.prune({ maxAge: 1000, maxBytes: Infinity });
  yield { work: 'a sweep by retention', value: await ownCpuSeconds(sweep), unit };
}
