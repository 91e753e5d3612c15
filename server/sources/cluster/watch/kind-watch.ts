import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { collectionPath } from '../client/paths';
import type { ApiKind } from '../client/paths';
import type { ClusterAccess } from '../cluster-access';
import { EVERYWHERE, KindCoverage } from './kind-coverage';
import { KnownObjects } from './known-objects';
import type { Deletion } from './known-objects';
import { Reflector } from './reflector';
import type { ReflectorState } from './reflector';

interface WatchPlan {
  /** Whether to try one watch for the whole cluster. */
  clusterWide: boolean;
  /** What to watch where that one is not tried, or is forbidden. */
  namespaces: string[];
}

export interface WatchSettings {
  /** From `--namespace`. Empty when resources are judged everywhere. */
  named: string[];
  /** The context's namespace, for a user who may not list across the cluster. */
  home: string;
  selector?: string;
  /** Told of an object that may be deleted, or may only have lost the selector's labels. */
  onLeftSelector(key: ObjectKey): void;
}

/** Runs the fewest reflectors that cover what is needed of one kind. */
export class KindWatch {
  private served?: ApiKind;
  private selected = false;
  private clusterWide: 'untried' | 'allowed' | 'forbidden' = 'untried';
  private readonly demanded = new Set<string>();
  private readonly reflectors = new Map<string, Reflector>();
  private readonly coverage: KindCoverage;
  private readonly known = new KnownObjects({
    changed: (object, at) => this.sendObject(object, at),
    gone: (deletion) => this.sendGone(deletion),
  });

  constructor(
    private readonly access: ClusterAccess,
    readonly kind: GroupKind,
    private readonly settings: WatchSettings,
  ) {
    this.coverage = new KindCoverage(access, kind);
  }

  isResource({ namespace, name }: ObjectKey): boolean {
    return this.isSelectedIn(namespace) && this.known.has(namespace, name);
  }

  demand(namespace: string): void {
    if (this.demanded.has(namespace)) return this.coverage.repeat(namespace);
    this.demanded.add(namespace);
    if (this.served && this.clusterWide === 'allowed') this.joinClusterWide(this.served, namespace);
    else this.reconcile();
  }

  /** Undoes a demand, and sends nothing: the engine forgets the objects by itself. */
  release(namespace: string): void {
    if (!this.demanded.delete(namespace)) return;
    const plan = this.served && this.plan(this.served);
    // A watch that was widened stays so while it is needed at all, so that it does not flap.
    const staysWide = plan?.clusterWide || (namespace !== EVERYWHERE && this.demanded.size > 0);
    const scopes = new Set([...(plan?.namespaces ?? []), ...this.demanded]);
    if (staysWide) scopes.add(EVERYWHERE);
    for (const scope of this.coverage.scopes.filter((scope) => !scopes.has(scope))) {
      this.stopReflector(scope);
      this.coverage.forget(scope);
    }
    if (!staysWide) this.clusterWide = 'untried';

    const isStillWatched = this.clusterWide === 'allowed';
    const unneeded = this.known
      .namespacesIn(staysWide ? namespace : EVERYWHERE)
      .filter((held) => !this.isSelectedIn(held) && !this.isDemandedIn(held));
    if (isStillWatched) this.known.outdate(unneeded);
    else this.known.forget(unneeded);
    this.reconcile();
  }

  serve(kind: ApiKind, selected: boolean): void {
    const hasMoved = this.served && collectionPath(this.served, '') !== collectionPath(kind, '');
    if (this.selected && !selected) {
      this.drop('no longer selected');
    } else if (hasMoved || selected !== this.selected) {
      this.stop();
      this.known.outdate();
    }
    this.served = kind;
    this.selected = selected;
    this.reconcile();
  }

  /** The cluster has ceased to serve the kind. */
  withdraw(objectsAreGone: boolean): void {
    this.served = undefined;
    if (objectsAreGone) this.known.removeAll();
    this.drop('no longer served');
    this.selected = false;
  }

  /** Answers the demands for a kind that the cluster does not serve. */
  answerUnserved(state: 'dropped' | 'failing', why: string): void {
    if (this.served) return;
    for (const scope of this.demanded) this.coverage.report(scope, { state, selected: false, why });
  }

  stop(): void {
    this.reflectors.forEach((reflector) => reflector.stop());
    this.reflectors.clear();
    this.clusterWide = 'untried';
  }

  private drop(why: string): void {
    this.stop();
    this.known.forget();
    this.coverage.dropAll(why);
  }

  private isSelectedIn(namespace: string): boolean {
    const { named } = this.settings;
    return this.selected && (named.length === 0 || namespace === '' || named.includes(namespace));
  }

  private isDemandedIn(namespace: string): boolean {
    if (this.served?.namespaced === false) return this.demanded.size > 0;
    return this.demanded.has(namespace) || this.demanded.has(EVERYWHERE);
  }

  private plan({ namespaced }: ApiKind): WatchPlan {
    const { selected, demanded } = this;
    if (!namespaced) return { clusterWide: selected || demanded.size > 0, namespaces: [] };

    const { named, home } = this.settings;
    const insteadOfAll = named.length > 0 ? named : [home];
    const needsAll = selected || demanded.has(EVERYWHERE);
    const namespaces = [...(needsAll ? insteadOfAll : []), ...demanded];
    const isWidespread = selected || demanded.size > this.access.tuning.namespaceWatches;
    return {
      // `--namespace` limits what is judged, but a controller may run anywhere.
      clusterWide: (isWidespread && named.length === 0) || demanded.has(EVERYWHERE),
      namespaces: namespaces.filter((namespace) => namespace !== EVERYWHERE),
    };
  }

  /** Answers a demand from the watch of the whole cluster, which lists again what was released. */
  private joinClusterWide(kind: ApiKind, namespace: string): void {
    if (this.known.hasOutdated(namespace)) {
      this.reportClusterWide({ state: 'pending' });
      this.coverage.inherit(namespace);
      this.stopReflector(EVERYWHERE);
      this.ensureReflector(kind, EVERYWHERE);
    } else if (namespace === EVERYWHERE) {
      this.coverage.repeat(EVERYWHERE);
    } else if (!this.selected) {
      this.coverage.inherit(namespace);
    }
  }

  private reconcile(): void {
    const { served, demanded } = this;
    if (!served || this.clusterWide === 'allowed') return;
    const plan = this.plan(served);
    if (plan.clusterWide) this.ensureReflector(served, EVERYWHERE);
    if (!served.namespaced) demanded.forEach((namespace) => this.coverage.inherit(namespace));
    if (plan.clusterWide && this.clusterWide === 'untried') return;
    for (const namespace of plan.namespaces) this.ensureReflector(served, namespace);
  }

  private ensureReflector(kind: ApiKind, namespace: string): void {
    if (this.reflectors.has(namespace)) return;
    const selected = this.isSelectedIn(namespace);
    const spec = { kind, namespace, selector: selected ? this.settings.selector : undefined };
    const listener =
      namespace === EVERYWHERE
        ? {
            authorized: () => this.takeOverClusterWide(),
            stateChanged: (state: ReflectorState) => this.reportClusterWide(state),
          }
        : {
            stateChanged: (state: ReflectorState) =>
              this.coverage.report(namespace, { ...state, selected }),
          };
    this.coverage.reportPending(namespace, selected);
    this.reflectors.set(namespace, new Reflector(this.access, spec, this.known, listener));
  }

  private takeOverClusterWide(): void {
    this.clusterWide = 'allowed';
    for (const namespace of this.reflectors.keys()) {
      if (namespace !== EVERYWHERE) this.stopReflector(namespace);
    }
  }

  private stopReflector(namespace: string): void {
    this.reflectors.get(namespace)?.stop();
    this.reflectors.delete(namespace);
  }

  private reportClusterWide(state: ReflectorState | { state: 'pending' }): void {
    const { selected, settings } = this;
    const isWantedWhole = selected && settings.named.length === 0;
    this.coverage.report(EVERYWHERE, { ...state, selected, isWantedWhole });
    // The same state holds for the namespaces that no longer have a watch of their own.
    for (const scope of this.coverage.scopes.filter((scope) => scope !== EVERYWHERE)) {
      if (this.reflectors.has(scope)) this.coverage.repeat(scope);
      else this.coverage.inherit(scope);
    }
    if (state.state !== 'forbidden') return;
    this.clusterWide = 'forbidden';
    this.reconcile();
  }

  private sendObject(object: KubeObject, at?: Time): void {
    const supporting = !this.isSelectedIn(object.metadata.namespace ?? '');
    this.access.emit({ type: 'object', object, at, supporting });
  }

  private sendGone({ namespace, name, uid }: Deletion): void {
    const key = { ...this.kind, namespace, name };
    this.access.emit({ type: 'gone', key, uid, at: this.access.now() });
    const isFiltered = this.settings.selector && this.isSelectedIn(namespace);
    if (isFiltered && this.served) this.settings.onLeftSelector(key);
  }
}
