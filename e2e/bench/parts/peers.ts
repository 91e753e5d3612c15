import type { Bench } from '../bench';
import { medianRun } from '../measure';
import { informer, k9s } from '../peers/programs';
import { runFigures } from '../report';
import type { Figure } from '../report';

export async function* peers(bench: Bench): AsyncIterable<Figure> {
  const kubeconfig = (await bench.cluster()).kubeconfig();
  for (const [name, peer] of Object.entries({ 'client-node’s informer': informer, k9s })) {
    yield* runFigures(name, medianRun(await bench.repeat(() => peer(bench, kubeconfig))));
  }
}
