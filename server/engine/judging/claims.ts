import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@/lib/model/group-by';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { activePeriod } from '@/lib/rules/activity';
import type { ActivePeriod } from '@/lib/rules/activity';
import type { RuleContext } from '@/lib/rules/context';
import type { ExternalClaim, RivalClaim } from '../batch';
import type { Change } from '../changes';
import { SetMap } from '../maps';
import type { Resource } from '../objects/object-index';

/** A claim is published again only when its activity has grown by a quarter, or by a minute. */
function hasGrown(previous: ActivePeriod, { activeFrom, activeTo }: ActivePeriod): boolean {
  const precision = Math.min(MINUTE, (activeTo - activeFrom) / 4);
  return activeFrom < previous.activeFrom || activeTo - previous.activeTo > precision;
}

function identityOf({ state: { facts } }: Resource): string | undefined {
  return facts.identity === undefined ? undefined : `${kindName(facts.key)} ${facts.identity}`;
}

/** What this source's resources manage outside the cluster, and who else claims the same. */
export class Claims {
  private readonly published = new Map<Resource, ExternalClaim>();
  private readonly holders = new SetMap<string, Resource>();
  private rivals = new Map<string | null, RivalClaim[]>();
  private readonly unsent = new Map<string, ExternalClaim>();

  get all(): ExternalClaim[] {
    return [...this.published.values()].filter(({ identity }) => identity !== null);
  }

  rivalsOf(resource: Resource): RivalClaim[] {
    return this.rivals.get(identityOf(resource) ?? '') ?? [];
  }

  update(resource: Resource, context: RuleContext): void {
    const identity = identityOf(resource);
    const period = identity === undefined ? undefined : activePeriod(context);
    if (!identity || !period) return this.withdraw(resource, context.now);
    const previous = this.published.get(resource);
    if (previous?.identity !== identity || hasGrown(previous, period))
      this.publish(resource, identity, period);
  }

  remove(resource: Resource, at: Time): void {
    this.withdraw(resource, at);
    this.published.delete(resource);
  }

  setRivals(claims: RivalClaim[]): Change[] {
    const [before, after] = [this.rivals, groupBy(claims, ({ identity }) => identity)];
    this.rivals = after;
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((identity) => !isDeepStrictEqual(before.get(identity), after.get(identity)))
      .flatMap((identity) => [...this.holders.get(identity ?? '')])
      .map((resource) => ({ type: 'rivals', resource }));
  }

  take(): ExternalClaim[] {
    const claims = [...this.unsent.values()];
    this.unsent.clear();
    return claims;
  }

  /** This also withdraws what may have been published before a restart. */
  private withdraw(resource: Resource, at: Time): void {
    const previous = this.published.get(resource);
    const mayHaveClaim = previous ? previous.identity !== null : identityOf(resource) !== undefined;
    if (mayHaveClaim) this.publish(resource, null, { activeFrom: at, activeTo: at });
  }

  private publish(resource: Resource, identity: string | null, period: ActivePeriod): void {
    this.holders.delete(this.published.get(resource)?.identity ?? '', resource);
    if (identity !== null) this.holders.add(identity, resource);
    const claim = { resourceId: resource.id, key: resource.object.key, identity, ...period };
    this.published.set(resource, claim);
    this.unsent.set(resource.id, claim);
  }
}
