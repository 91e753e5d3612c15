import type { Bench } from '../bench';
import { coldStart } from '../launch';
import { medianRun } from '../measure';
import { floor, kubectl } from '../peers/programs';
import { formatNumber, runFigures } from '../report';
import type { Figure } from '../report';

/** The three take turns, so that a slow spell of the machine falls on all alike. */
export async function* start(bench: Bench): AsyncIterable<Figure> {
  const kubeconfig = (await bench.cluster()).kubeconfig();
  const rounds = await bench.repeat(async () => ({
    bare: await floor(bench, kubeconfig),
    ours: await coldStart(bench, kubeconfig, bench.widgets),
    printed: await kubectl(bench, kubeconfig),
  }));
  const bare = medianRun(rounds.map((round) => round.bare));
  const ours = medianRun(rounds.map((round) => round.ours));
  const printed = medianRun(rounds.map((round) => round.printed));

  yield* runFigures(`Crosscheck, ${formatNumber(bench.widgets)} resources judged`, ours, 400);
  yield* runFigures('the floor', bare);
  yield* runFigures('`kubectl get -A -o json`', printed);
  yield {
    work: 'Crosscheck ÷ the floor',
    value: ours.seconds / bare.seconds,
    unit: '×',
    atMost: 2,
  };
  yield {
    work: 'Crosscheck ÷ kubectl',
    value: ours.seconds / printed.seconds,
    unit: '×',
    atMost: 0.6,
  };
}
