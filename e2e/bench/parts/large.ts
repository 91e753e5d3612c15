import { readFigures, timeReads, timeReadsDuring, usualReads } from '../api-reads';
import type { Bench } from '../bench';
import { coldStart, launch } from '../launch';
import type { Launch } from '../launch';
import { startReplay } from '../load/replay';
import type { Replay } from '../load/replay';
import { progressingStatus, scattered, widgetStatus } from '../load/widgets';
import { cpuSeconds, median, medianRun, secondsSince, waitFor } from '../measure';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

const READ_ROUNDS = 10;

interface Updates {
  aSecond: number;
  cpuEach: number;
}

/** Each burst changes the state of scattered Widgets, and ends when the API shows them all. */
async function timeUpdates(bench: Bench, replay: Replay, crosscheck: Launch): Promise<Updates> {
  const indexes = scattered(Math.floor(bench.widgets / 2), replay.count);
  const allReady = await crosscheck.count('state=ready');
  let areReady = true;
  const bursts = await bench.repeat(async (): Promise<Updates> => {
    areReady = !areReady;
    const expected = areReady ? allReady : allReady - indexes.length;
    const send = replay.prepareUpdates(indexes, areReady ? widgetStatus : progressingStatus);
    await replay.watched();
    const [began, cpuBefore] = [performance.now(), cpuSeconds(crosscheck.process.pid)];
    send();
    await waitFor('the updates', async () => (await crosscheck.count('state=ready')) === expected);
    const cpu = cpuSeconds(crosscheck.process.pid) - cpuBefore;
    return { aSecond: indexes.length / secondsSince(began), cpuEach: cpu / indexes.length };
  });
  return {
    aSecond: median(bursts.map(({ aSecond }) => aSecond)),
    cpuEach: median(bursts.map(({ cpuEach }) => cpuEach)),
  };
}

function updateFigure({ count }: Replay, { aSecond }: Updates): Figure {
  const work = `updates among ${formatNumber(count)} resources, judged, stored and served`;
  return { work, value: aSecond, unit: 'a second' };
}

export async function* large(bench: Bench): AsyncIterable<Figure> {
  const few = await startReplay(bench, bench.widgets);
  const base = medianRun(await bench.repeat(() => coldStart(bench, few.kubeconfig, few.count)));
  yield* runFigures(`${formatNumber(few.count)} resources judged, replayed`, base);
  const small = await launch(bench, ['--kubeconfig', few.kubeconfig]);
  await small.judged(few.count);
  const amongFew = await timeUpdates(bench, few, small);
  yield updateFigure(few, amongFew);
  await small.process.stop();

  const many = await startReplay(bench, 10 * few.count);
  const crosscheck = await launch(bench, ['--kubeconfig', many.kubeconfig]);
  const run = await crosscheck.judged(many.count);
  yield* runFigures(`${formatNumber(many.count)} resources judged, replayed, once`, run, 1024);
  const growth = run.seconds / base.seconds;
  yield { work: 'the time of ten times as many', value: growth, unit: '×', atMost: 12 };

  const reads = await usualReads(crosscheck);
  yield* readFigures('at rest', await timeReads(crosscheck, reads, (done) => done < READ_ROUNDS));
  yield* readFigures('during a re-list', await timeReadsDuring(crosscheck, reads, many.expire()));

  const amongMany = await timeUpdates(bench, many, crosscheck);
  yield updateFigure(many, amongMany);
  const value = amongMany.cpuEach / amongFew.cpuEach;
  yield { work: 'an update’s CPU time among ten times as many', value, unit: '×', atMost: 1.5 };
  yield { work: 'peak memory after all that', value: crosscheck.soFar().mebibytes, unit: 'MiB' };
}
