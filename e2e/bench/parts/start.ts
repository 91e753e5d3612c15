import type { Bench } from '../bench';
import { coldStart } from '../launch';
import { medianRun } from '../measure';
import { kubectl } from '../kubectl';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

/** The two take turns, so that a slow spell of the machine falls on both alike. */
export async function* start(bench: Bench): AsyncIterable<Figure> {
  const kubeconfig = (await bench.cluster()).kubeconfig();
  const rounds = await bench.repeat(async () => ({
    ours: await coldStart(bench, kubeconfig, bench.widgets),
    printed: await kubectl(bench, kubeconfig),
  }));
  const ours = medianRun(rounds.map((round) => round.ours));
  const printed = medianRun(rounds.map((round) => round.printed));

  yield* runFigures(`Crosscheck, ${formatNumber(bench.widgets)} resources judged`, ours, 365);
  yield* runFigures('`kubectl get -A -o json`', printed);
  yield {
    work: 'Crosscheck ÷ kubectl',
    value: ours.seconds / printed.seconds,
    unit: '×',
    atMost: 0.6,
  };
}
