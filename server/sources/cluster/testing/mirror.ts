import { keyOf, keyText } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';

type Of<T extends Observation['type']> = Extract<Observation, { type: T }>;

export function describeVersion({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name} ${metadata.uid} ${metadata.resourceVersion}`;
}

/** What someone who believed a source's observations would take the cluster to be. */
export class Mirror {
  readonly observations: Observation[] = [];
  private readonly objects = new Map<string, Of<'object'>>();

  observe(observations: Observation[]): void {
    for (const observation of observations) {
      this.observations.push(observation);
      if (observation.type === 'gone') this.objects.delete(keyText(observation.key));
      if (observation.type === 'object') {
        this.objects.set(keyText(keyOf(observation.object)), observation);
      }
    }
  }

  all<T extends Observation['type']>(type: T): Of<T>[] {
    return this.observations.filter(
      (observation): observation is Of<T> => observation.type === type,
    );
  }

  get state(): string | undefined {
    return this.all('connection').at(-1)?.state;
  }

  seen(name: string): Of<'object'> | undefined {
    return [...this.objects.values()].find(({ object }) => object.metadata.name === name);
  }

  sightings(name: string): Of<'object'>[] {
    return this.all('object').filter(({ object }) => object.metadata.name === name);
  }

  versions(kind: string): string[] {
    const objects = [...this.objects.values()].map(({ object }) => object);
    return objects
      .filter((object) => object.kind === kind)
      .map(describeVersion)
      .sort();
  }

  /** Every state that a kind was in, oldest first. */
  states(kind: string, namespace = ''): string[] {
    return this.all('coverage')
      .filter((coverage) => coverage.kind === kind && coverage.namespace === namespace)
      .map(({ state }) => state);
  }

  coverage(kind: string, namespace = ''): string | undefined {
    return this.states(kind, namespace).at(-1);
  }

  lines(pod: string): string[] {
    const batches = this.all('log').filter(({ origin }) => origin.pod === pod);
    return batches.flatMap(({ lines }) => lines.map(({ text }) => text));
  }

  logCoverage(pod: string): Of<'log-coverage'> | undefined {
    return this.all('log-coverage').findLast(({ origin }) => origin.pod === pod);
  }
}
