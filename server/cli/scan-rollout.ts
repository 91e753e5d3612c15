import { kindFromCrd } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { keyOf, keyText, kindName } from '@/lib/model/kube';
import type { KubeObject } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import { readStatus } from '@/lib/status/read-status';
import type { JudgedResource } from '@/server/engine/judged';

/** How long a controller is given to write a first status, before its kind is taken to have none. */
const FIRST_STATUS = 30 * SECOND;

/**
 * Knows which resources `--wait` must still wait for. Just after a deploy, a status is still ready
 * for the spec before it, which no rule objects to until its grace period is over.
 */
export class Rollout {
  private readonly behind = new Set<string>();
  private readonly kindsWithNoStatus = new Set<string>();

  constructor(private readonly profiles: ProfileSet) {}

  observe(observations: Observation[]): void {
    for (const observation of observations) {
      if (observation.type === 'kind') this.noteKind(observation.kind);
      if (observation.type === 'object') this.noteObject(observation.object);
    }
  }

  unsettledAmong(resources: JudgedResource[]): string[] {
    return resources.filter((resource) => !this.isSettled(resource)).map(({ id }) => id);
  }

  /** The first resource of a kind looks like configuration until its controller has answered. */
  mayGetFirstStatus(resources: JudgedResource[], now: Time): boolean {
    return resources.some(
      ({ key, verdict, createdAt = 0 }) =>
        verdict.isConfiguration &&
        !this.kindsWithNoStatus.has(kindName(key)) &&
        now - createdAt < FIRST_STATUS,
    );
  }

  private isSettled({ key, verdict }: JudgedResource): boolean {
    const { reported, isConfiguration } = verdict;
    if (reported === 'unknown') return isConfiguration || this.kindsWithNoStatus.has(kindName(key));
    return reported === 'suspended' || (reported === 'ready' && !this.behind.has(keyText(key)));
  }

  private noteKind(kind: KindInfo | undefined): void {
    if (kind?.declaresStatus === false) this.kindsWithNoStatus.add(kindName(kind));
  }

  private noteObject(object: KubeObject): void {
    if (object.kind === 'CustomResourceDefinition') this.noteKind(kindFromCrd(object));
    const observed = readStatus(object, this.profiles.for(object)).observedGeneration?.value;
    const name = keyText(keyOf(object));
    if (observed !== undefined && observed < (object.metadata.generation ?? 0))
      this.behind.add(name);
    else this.behind.delete(name);
  }
}
