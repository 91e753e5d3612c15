import { isDeepStrictEqual } from 'node:util';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { activePeriod } from '@/lib/rules/activity';
import type { ActivePeriod } from '@/lib/rules/activity';
import type { Dossier } from '@/lib/rules/dossier';
import type { ExternalClaim, RivalClaim } from './batch';
import { MultiMap } from './multi-map';
import type { Resource } from './resource';

/** A claim is published again only when its activity has grown by a quarter, or by a minute. */
function hasGrown(previous: ActivePeriod, { activeFrom, activeTo }: ActivePeriod): boolean {
  const precision = Math.min(MINUTE, (activeTo - activeFrom) / 4);
  return activeFrom < previous.activeFrom || activeTo - previous.activeTo > precision;
}

/** What this source's resources manage outside the cluster, and who else claims the same. */
export class Claims {
  private readonly holders = new MultiMap<Resource>();
  private contested: readonly Resource[] = [];
  private readonly unsent = new Map<string, ExternalClaim>();

  update(resource: Resource, dossier: Dossier): void {
    const { identity: held, key } = dossier.facts;
    const period = held === undefined ? undefined : activePeriod(dossier);
    const identity = period ? `${kindName(key)} ${held}` : null;
    const previous = resource.claim;
    if (!period || !identity) return this.withdraw(resource, dossier.now);
    if (previous?.identity === identity && !hasGrown(previous, period)) return;

    if (previous?.identity) this.holders.delete(previous.identity, resource);
    this.holders.add(identity, resource);
    resource.claim = { resourceId: resource.id, key, identity, ...period };
    this.unsent.set(resource.id, resource.claim);
  }

  /** Also withdraws what an earlier run may have published, for a resource that is gone or at rest. */
  withdraw(resource: Resource, at: Time): void {
    const previous = resource.claim;
    const mayHaveClaim = previous
      ? previous.identity !== null
      : resource.state.facts.identity !== undefined;
    if (!mayHaveClaim) return;
    if (previous?.identity) this.holders.delete(previous.identity, resource);
    resource.claim = {
      resourceId: resource.id,
      key: resource.entry.key,
      identity: null,
      activeFrom: at,
      activeTo: at,
    };
    this.unsent.set(resource.id, resource.claim);
  }

  /** Returns the resources whose rivals changed. */
  setRivals(claims: RivalClaim[]): Resource[] {
    const rivalsOf = new Map<Resource, RivalClaim[]>(
      this.contested.map((resource) => [resource, []]),
    );
    for (const claim of claims) {
      for (const holder of this.holders.get(claim.identity ?? '')) {
        rivalsOf.set(holder, [...(rivalsOf.get(holder) ?? []), claim]);
      }
    }
    const changed = [...rivalsOf].filter(
      ([resource, rivals]) => !isDeepStrictEqual(resource.rivals ?? [], rivals),
    );
    for (const [resource, rivals] of changed) resource.rivals = rivals;
    this.contested = [...rivalsOf.keys()].filter(({ rivals = [] }) => rivals.length > 0);
    return changed.map(([resource]) => resource);
  }

  take(): ExternalClaim[] {
    const claims = [...this.unsent.values()];
    this.unsent.clear();
    return claims;
  }
}
