import type { Bench } from '../bench';
import { EngineReplay } from '../load/engine-replay';
import { Platform } from '../load/platform';
import { median, millisecondsOf, ownCpuSeconds, upTo } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

const TURNS = 300;

/** The milliseconds that the start, and then each sort of change, takes in a cluster of that size. */
async function measure(bench: Bench, times: number): Promise<[number, Map<string, number>]> {
  const scaled = (count: number): number => times * bench.scaled(count, 3);
  const platform = new Platform({
    crds: scaled(300),
    controllers: scaled(120),
    namespaces: scaled(3000),
    events: scaled(30_000),
    largeObjects: scaled(20),
  });
  const replay = new EngineReplay();
  const start = await ownCpuSeconds(() => {
    for (const page of platform.pages()) replay.observe(page);
  });
  const costs = new Map<string, number>();
  for (const [name, change] of Object.entries(platform.changes)) {
    const lengths: number[] = [];
    for (const steps of upTo(TURNS).map(change)) {
      lengths.push(
        await millisecondsOf(() => {
          for (const step of steps) replay.observe(step);
        }),
      );
    }
    costs.set(name, median(lengths));
  }
  return [start, costs];
}

export async function* platform(bench: Bench): AsyncIterable<Figure> {
  // The first round only warms the compiler up, which would otherwise flatter the larger cluster.
  await measure(bench, 1);
  const [start, usual] = await measure(bench, 1);
  yield {
    work: `a platform of ${formatNumber(bench.scaled(300))} CRDs, to judged`,
    value: start,
    unit: 's of CPU',
  };
  for (const [work, value] of usual) yield { work, value, unit: 'ms', atMost: 5 };
  const [, large] = await measure(bench, 10);
  const ratios = [...usual].map(([work, value]) => (large.get(work) ?? NaN) / value);
  yield {
    work: 'the worst of those at ten times the size',
    value: Math.max(...ratios),
    unit: '×',
    atMost: 1.5,
  };
}
