import { asObject, objectsIn } from '@/lib/model/json';
import { kindFromCrd } from '@/lib/model/kind';
import type { KindInfo } from '@/lib/model/kind';
import { kindName } from '@/lib/model/kube';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import { resourceName } from '@/lib/model/selection';
import { looksCustom } from './custom-kinds';
import type { ServedKind } from './custom-kinds';
import type { Discovery } from './discovery';

export interface KindListener {
  /** Without `info` when only `isCustom` has changed. */
  served(kind: ServedKind, info?: KindInfo): void;
  withdrawn(kind: ServedKind, objectsAreGone: boolean): void;
}

function isEstablished(crd: KubeObject): boolean {
  const conditions = objectsIn(asObject(crd.status)?.conditions);
  return conditions.some(({ type, status }) => type === 'Established' && status === 'True');
}

/** Merges the kinds from CRDs and from API discovery. While CRDs can be watched, they win. */
export class ServedKinds {
  private readonly kinds = new Map<string, ServedKind>();
  /** By CRD name. Deleted ones stay, as discovery may go on listing their kinds for a moment. */
  private readonly definedKinds = new Map<string, string>();
  private missedOnce = new Set<string>();

  constructor(private readonly listener: KindListener) {}

  find(kind: GroupKind): ServedKind | undefined {
    return this.kinds.get(kindName(kind));
  }

  all(): ServedKind[] {
    return [...this.kinds.values()];
  }

  putCrd(crd: KubeObject): void {
    const info = kindFromCrd(crd);
    if (!info || !isEstablished(crd)) return;
    this.definedKinds.set(crd.metadata.name, kindName(info));
    if (info.version === '') this.withdraw(kindName(info), false);
    else this.put(info, true);
  }

  removeCrd(name: string): void {
    this.withdraw(this.definedKinds.get(name) ?? '', true);
  }

  /** All CRDs are known, so what only looked custom belongs to an aggregated API. */
  crdsListed(): void {
    for (const kind of this.kinds.values()) {
      if (!kind.isCustom || this.hasCrd(kind)) continue;
      kind.isCustom = false;
      this.listener.served(kind);
    }
  }

  applyDiscovery({ kinds, failedGroups }: Discovery, crdsAreWatched: boolean): void {
    const isLeftToCrd = (kind: KindInfo | ServedKind): boolean =>
      crdsAreWatched && this.hasCrd(kind);
    for (const [name, found] of kinds) {
      const isKnown = found.versions.includes(this.kinds.get(name)?.version ?? '');
      if (isKnown || isLeftToCrd(found.info)) continue;
      this.put(found.info, !crdsAreWatched && looksCustom(found));
    }

    const missing = this.all()
      .filter((kind) => !isLeftToCrd(kind) && !failedGroups.has(kind.group))
      .map(kindName)
      .filter((name) => !kinds.has(name));
    // A server that has just started lists its kinds bit by bit, so one miss proves nothing.
    for (const name of missing) if (this.missedOnce.has(name)) this.withdraw(name, true);
    this.missedOnce = new Set(missing);
  }

  private hasCrd(kind: KindInfo | ServedKind): boolean {
    return this.definedKinds.has(resourceName(kind));
  }

  private put(info: KindInfo, isCustom: boolean): void {
    const { group, version, kind, plural, namespaced } = info;
    const served = { group, version, kind, plural, namespaced, isCustom };
    this.kinds.set(kindName(info), served);
    this.listener.served(served, info);
  }

  private withdraw(name: string, objectsAreGone: boolean): void {
    const kind = this.kinds.get(name);
    this.kinds.delete(name);
    if (kind) this.listener.withdrawn(kind, objectsAreGone);
  }
}
