import type { Bench } from '../bench';
import { informer, k9s } from '../peers/programs';
import { runFigures } from '../report';
import type { Figure } from '../report';

/** They are slow, and no target rests on them, so each runs once. */
export async function* peers(bench: Bench): AsyncIterable<Figure> {
  const kubeconfig = (await bench.cluster()).kubeconfig();
  for (const [name, peer] of Object.entries({ 'client-node’s informer': informer, k9s })) {
    yield* runFigures(`${name}, once`, await peer(bench, kubeconfig));
  }
}
