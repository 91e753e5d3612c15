import type { GroupKind } from '@/lib/model/kube';
import { pause } from '@/server/common/pause';
import type { ClusterAccess } from '../cluster-access';
import { Retries } from '../health/retries';
import type { Trouble } from '../health/retries';
import { KnownObjects } from '../watch/known-objects';
import { Reflector } from '../watch/reflector';
import type { ReflectorState } from '../watch/reflector';
import { CRD_KIND } from './custom-kinds';
import type { ServedKind } from './custom-kinds';
import { discover } from './discovery';
import { ServedKinds } from './served-kinds';
import type { KindListener } from './served-kinds';

/** With its schema, one CRD can weigh a megabyte. */
const CRD_PAGE_SIZE = 100;
/** While CRDs are watched, discovery adds only aggregated APIs, which seldom change. */
const ROUNDS_BETWEEN_ROUTINE_DISCOVERIES = 20;

interface CatalogListener extends KindListener {
  /** Every kind that is served has been announced. Called again after each later discovery. */
  complete(): void;
}

/** Keeps up with which kinds a cluster serves. */
export class Catalog {
  readonly ready: Promise<void>;
  isReady = false;
  failedGroups = new Set<string>();
  private readonly kinds: ServedKinds;
  private readonly stopping = new AbortController();
  private crds?: Reflector;
  private crdsAreWatched = false;
  private markReady = (): void => undefined;

  constructor(
    private readonly access: ClusterAccess,
    private readonly listener: CatalogListener,
  ) {
    this.kinds = new ServedKinds(listener);
    this.ready = new Promise((resolve) => (this.markReady = resolve));
  }

  find(kind: GroupKind): ServedKind | undefined {
    return this.kinds.find(kind);
  }

  all(): ServedKind[] {
    return this.kinds.all();
  }

  start(): void {
    void this.keepDiscovering(this.watchCrds());
  }

  stop(): void {
    this.stopping.abort();
    this.crds?.stop();
  }

  /** Resolves once they are listed, or have turned out to be unreadable. */
  private watchCrds(): Promise<void> {
    const known = new KnownObjects({
      changed: (crd) => this.kinds.putCrd(crd),
      gone: ({ name }) => this.kinds.removeCrd(name),
    });
    const spec = { kind: CRD_KIND, namespace: '', pageSize: CRD_PAGE_SIZE };
    return new Promise((resolve) => {
      const stateChanged = ({ state }: ReflectorState): void => {
        this.crdsAreWatched = state === 'listed';
        if (this.crdsAreWatched) this.kinds.crdsListed();
        resolve();
      };
      this.crds = new Reflector(this.access, spec, known, { stateChanged });
    });
  }

  private async keepDiscovering(crdsSettled: Promise<void>): Promise<void> {
    const { client, link } = this.access;
    const { signal } = this.stopping;
    const retries = new Retries(this.access, signal, (trouble) => this.reportTrouble(trouble));
    while (!signal.aborted) {
      try {
        await link.whenUp();
        const [discovery] = await Promise.all([discover(client, signal), crdsSettled]);
        signal.throwIfAborted();
        this.failedGroups = discovery.failedGroups;
        this.kinds.applyDiscovery(discovery, this.crdsAreWatched);
        this.listener.complete();
        this.isReady = true;
        this.markReady();
        retries.succeeded();
        await this.untilDiscoveryIsDue();
      } catch (error) {
        await retries.failed(error);
      }
    }
  }

  private async untilDiscoveryIsDue(): Promise<void> {
    for (let round = 0; round < ROUNDS_BETWEEN_ROUTINE_DISCOVERIES; round += 1) {
      await pause(this.access.tuning.discoveryInterval, this.stopping.signal);
      if (!this.crdsAreWatched) return;
    }
  }

  private reportTrouble({ at, why }: Trouble): void {
    const text = `cannot find out which kinds are served: ${why}`;
    if (!this.isReady) this.access.link.status.stale(at, text);
    else if (!this.crdsAreWatched) this.access.emit({ type: 'warning', text });
  }
}
