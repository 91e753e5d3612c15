import { once } from 'node:events';
import http from 'node:http';
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import type { Change } from '@/lib/api/overview';
import type { Time } from '@/lib/model/time';
import { timeReadsDuring } from '../api-reads';
import type { Bench } from '../bench';
import { launchJudged } from '../launch';
import { bareDelays, churn } from '../load/churn';
import type { Write } from '../load/churn';
import { nameOf } from '../load/widgets';
import { percentile, upTo, waitFor } from '../measure';
import type { Figure } from '../report';

/** So many that none is written again before its last write was heard of. */
const WRITTEN_WIDGETS = 500;

interface Heard {
  at: Time;
  resources: Change['resources'];
}

/** Returns a list that grows with each change. */
async function openStream(bench: Bench, url: string): Promise<Heard[]> {
  const request = http.get(`${url}/api/v1/stream`, { agent: false });
  const [input] = (await once(request, 'response')) as [IncomingMessage];
  if (input.statusCode !== 200) throw new Error(`The stream answered ${input.statusCode}`);
  const lines = createInterface({ input }).on('error', () => lines.close());
  bench.defer(() => input.destroy());
  const heard: Heard[] = [];
  lines.on('line', (line) => {
    if (!line.startsWith('data:')) return;
    const { resources } = JSON.parse(line.slice('data:'.length)) as Partial<Change>;
    if (resources !== undefined) heard.push({ at: Date.now(), resources });
  });
  return heard;
}

export async function* streams(bench: Bench): AsyncIterable<Figure> {
  const cluster = await bench.cluster();
  const crosscheck = await launchJudged(bench);
  const indexes = upTo(Math.min(WRITTEN_WIDGETS, Math.floor(bench.widgets / 2))).map((i) => 2 * i);
  const ids = new Map<number, string>();
  for (const index of indexes) ids.set(index, await crosscheck.idOf(nameOf(index)));
  const count = bench.scaled(200, 2);
  const all = await Promise.all(upTo(count).map(() => openStream(bench, crosscheck.process.url)));

  const writing = churn(cluster, bench.scaled(10, 2), (turn) => 2 * (turn % indexes.length));
  const answers = await timeReadsDuring(crosscheck, ['resources', 'inbox'], writing);
  const writes = await writing;
  const delayOn = (stream: Heard[], write: Write): number => {
    const namesIt = ({ at, resources }: Heard): boolean =>
      at > write.at && (resources?.includes(ids.get(write.index) ?? '') ?? true);
    return (stream.find(namesIt)?.at ?? Infinity) - write.at;
  };
  let delays: number[] = [];
  await waitFor('every stream to tell of every write', () => {
    delays = all.flatMap((stream) => writes.map((write) => delayOn(stream, write)));
    return delays.every(Number.isFinite);
  });

  const behind = percentile(delays, 99) - percentile(bareDelays(writes), 99);
  const work = `a write to ${count} streams, p99 less the bare watcher’s`;
  yield { work, value: behind, unit: 'ms', atMost: 250 };
  const answer = percentile([...answers.values()].flat(), 95);
  yield { work: 'the API meanwhile, p95', value: answer, unit: 'ms' };
}
