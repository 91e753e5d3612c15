import type { Source } from '@/lib/api/overview';
import type { Bench } from '../bench';
import { launch, launchJudged } from '../launch';
import { median, waitFor } from '../measure';
import type { Figure } from '../report';

interface Restart {
  useful: number;
  caughtUp: number;
  isUnmarked: boolean;
}

async function timeRestart(bench: Bench, args: string[]): Promise<Restart> {
  const crosscheck = await launch(bench, args);
  await waitFor('the overview', () => crosscheck.answers('/'));
  const [{ sources }, { total }] = await Promise.all([
    crosscheck.process.get<{ sources: Source[] }>('sources'),
    crosscheck.process.get<{ total: number }>('inbox'),
    crosscheck.process.get('kinds'),
  ]);
  const useful = crosscheck.soFar().seconds;
  if (total === 0) throw new Error('The inbox was empty after the restart');

  const seemsCurrent = sources.some(({ ready, state }) => ready && state === 'live');
  const isUnmarked = seemsCurrent && !(await crosscheck.answers('/readyz'));
  const { seconds: caughtUp } = await crosscheck.judged(bench.widgets);
  await crosscheck.process.stop();
  return { useful, caughtUp, isUnmarked };
}

export async function* restart(bench: Bench): AsyncIterable<Figure> {
  const dataDir = ['--data-dir', bench.folder()];
  await (await launchJudged(bench, dataDir)).process.stop();
  const args = ['--kubeconfig', (await bench.cluster()).kubeconfig(), ...dataDir];
  const restarts = await bench.repeat(() => timeRestart(bench, args));

  const useful = median(restarts.map((each) => each.useful));
  const unmarked = restarts.filter(({ isUnmarked }) => isUnmarked).length;
  yield { work: 'the overview and its data, after a restart', value: useful, unit: 's', atMost: 2 };
  yield { work: 'restarts not marked as catching up', value: unmarked, atMost: 0 };
  yield { work: 'caught up', value: median(restarts.map((each) => each.caughtUp)), unit: 's' };
}
