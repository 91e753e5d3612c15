import { timeReadsDuring } from '../api-reads';
import type { Bench } from '../bench';
import { launchJudged } from '../launch';
import { SHARED_SECRET } from '../load/widgets';
import { median, secondsSince, waitFor } from '../measure';
import { formatNumber } from '../report';
import type { Figure } from '../report';

export async function* secret(bench: Bench): AsyncIterable<Figure> {
  const { api } = await bench.cluster();
  const crosscheck = await launchJudged(bench);
  bench.defer(() => api.apply(SHARED_SECRET));
  const naming = Math.ceil(bench.widgets / 2);
  const flagged = (count: number): Promise<void> =>
    waitFor(
      `${count} findings`,
      async () => (await crosscheck.count('severity=warning')) === count,
    );
  const timeDeletion = async (): Promise<number> => {
    const began = performance.now();
    await api.delete(SHARED_SECRET);
    await flagged(naming);
    return secondsSince(began);
  };

  const answers: number[] = [];
  const seconds = await bench.repeat(async () => {
    await api.apply(SHARED_SECRET);
    await flagged(0);
    const deletion = timeDeletion();
    const times = await timeReadsDuring(crosscheck, ['resources', 'inbox'], deletion);
    answers.push(...[...times.values()].flat());
    return deletion;
  });
  const work = `a Secret that ${formatNumber(naming)} name is deleted, to all served`;
  yield { work, value: median(seconds), unit: 's', atMost: 1 };
  yield { work: 'the slowest API answer meanwhile', value: Math.max(...answers), unit: 'ms' };
}
