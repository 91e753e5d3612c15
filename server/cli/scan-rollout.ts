import { keyOf, keyText } from '@/lib/model/kube';
import type { Observation } from '@/lib/model/observation';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import { readStatus } from '@/lib/status/read-status';
import type { Engine } from '@/server/engine/engine';
import type { JudgedResource } from '@/server/engine/judged';

/** How long a controller is given to write a first status, before its kind is taken to have none. */
const FIRST_STATUS = 30 * SECOND;
/** A resource that is this much older than the wait was not made by the deploy. */
const LONGEST_APPLY = 5 * MINUTE;

/**
 * Knows which resources `--wait` must still wait for. Just after a deploy, a status is still ready
 * for the spec before it. That must hold the wait up even where the rule for it is muted.
 */
export class Rollout {
  private readonly statuses = new Map<string, { isBehind: boolean; hasStatus: boolean }>();

  constructor(
    private readonly profiles: ProfileSet,
    private readonly startedAt: Time,
  ) {}

  observe(observations: Observation[]): void {
    for (const seen of observations) {
      if (seen.type !== 'object') continue;
      const { object } = seen;
      const { observedGeneration, hasStatus } = readStatus(object, this.profiles.for(object));
      const isBehind = (observedGeneration?.value ?? Infinity) < (object.metadata.generation ?? 0);
      this.statuses.set(keyText(keyOf(object)), { isBehind, hasStatus });
    }
  }

  unsettledAmong(resources: JudgedResource[]): string[] {
    return resources.filter((resource) => !this.isSettled(resource)).map(({ id }) => id);
  }

  /** The first resource of a kind looks like configuration until its controller has answered. */
  mayGetFirstStatus(engine: Engine, now: Time): boolean {
    return engine
      .judged()
      .some(
        ({ key, verdict, createdAt = 0 }) =>
          verdict.isConfiguration &&
          engine.kindOf(key)?.declaresStatus !== false &&
          now - createdAt < FIRST_STATUS,
      );
  }

  private isSettled({ key, verdict, createdAt = Infinity }: JudgedResource): boolean {
    const { reported, isConfiguration } = verdict;
    const status = this.statuses.get(keyText(key));
    if (reported !== 'unknown')
      return reported === 'suspended' || (reported === 'ready' && !status?.isBehind);
    // If an old resource should have a status, a finding says so.
    const isOld = createdAt < this.startedAt - LONGEST_APPLY;
    return isConfiguration || (isOld && status?.hasStatus === false);
  }
}
