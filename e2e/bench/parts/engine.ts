import type { Batch } from '@/server/engine/batch';
import type { Bench } from '../bench';
import { EngineReplay } from '../load/engine-replay';
import { progressingStatus, scattered, SHARED_SECRET, widget, widgetStatus } from '../load/widgets';
import { median, millisecondsOf } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

/** Counts the verdicts that the engine hands over, so that no work can go missing unnoticed. */
class TimedReplay {
  private verdicts = 0;
  readonly replay = new EngineReplay(({ resources }: Batch) => {
    this.verdicts += resources.filter(({ verdict }) => verdict).length;
  });

  async secondsFor(verdicts: number, work: () => Promise<void>): Promise<number> {
    this.verdicts = 0;
    const milliseconds = await millisecondsOf(work);
    if (this.verdicts !== verdicts) throw new Error(`${this.verdicts} of ${verdicts} were judged`);
    return milliseconds / 1000;
  }
}

async function updatesASecond(bench: Bench, timed: TimedReplay, count: number): Promise<number> {
  const indexes = scattered(Math.floor(bench.widgets / 2), count);
  let areReady = true;
  const seconds = await bench.repeat(() => {
    areReady = !areReady;
    const statusOf = areReady ? widgetStatus : progressingStatus;
    const updates = indexes.map((index) => JSON.stringify(widget(index, statusOf(index))));
    return timed.secondsFor(updates.length, () => timed.replay.send(updates, Date.now()));
  });
  return indexes.length / median(seconds);
}

export async function* engine(bench: Bench): AsyncIterable<Figure> {
  for (const count of [bench.widgets, 10 * bench.widgets]) {
    const timed = new TimedReplay();
    await timed.replay.list(count);
    if (count === bench.widgets) yield await secretFigure(bench, timed);
    const value = await updatesASecond(bench, timed, count);
    const work = `updates among ${formatNumber(count)} resources, judged`;
    yield { work, value, unit: 'a second', atLeast: 5000 };
  }
}

async function secretFigure(bench: Bench, timed: TimedReplay): Promise<Figure> {
  const naming = Math.ceil(bench.widgets / 2);
  const seconds = await bench.repeat(async () => {
    const deletion = await timed.secondsFor(naming, () => timed.replay.delete(SHARED_SECRET));
    await timed.replay.restore(SHARED_SECRET);
    return deletion;
  });
  const work = `a Secret that ${formatNumber(naming)} name is deleted, to all judged`;
  return { work, value: median(seconds), unit: 's', atMost: 1 };
}
