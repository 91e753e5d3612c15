import { isBuiltIn } from '@/lib/model/built-in';
import { kindName } from '@/lib/model/kube';
import type { GroupKind, ObjectKey } from '@/lib/model/kube';
import type { Selection } from '@/lib/model/selection';
import type { ClusterAccess } from '../cluster-access';
import { Catalog } from '../kinds/catalog';
import { isSelected, unmatchedPatterns } from '../kinds/custom-kinds';
import type { ServedKind } from '../kinds/custom-kinds';
import { EVERYWHERE } from './kind-coverage';
import { KindWatch } from './kind-watch';
import type { WatchSettings } from './kind-watch';

const EVENTS = { group: '', kind: 'Event' };

/** Watches the kinds that are both served and needed, as either changes. */
export class Watches {
  readonly catalog: Catalog;
  private readonly byKind = new Map<string, KindWatch>();
  private selection: Selection;

  constructor(
    private readonly access: ClusterAccess,
    private readonly settings: WatchSettings,
    private readonly configured: Selection,
  ) {
    this.selection = configured;
    this.catalog = new Catalog(access, {
      served: (kind, info) => {
        if (info) access.emit({ type: 'kind', kind: info });
        this.serve(kind);
      },
      withdrawn: (kind, objectsAreGone) => {
        this.watchOf(kind).withdraw(objectsAreGone);
        this.answerIfUnserved(this.watchOf(kind));
      },
      complete: () => this.complete(),
    });
  }

  start(): void {
    for (const scope of this.eventScopes) this.demand(EVENTS, scope);
    this.catalog.start();
  }

  demand(kind: GroupKind, namespace: string): void {
    const watch = this.watchOf(kind);
    watch.demand(namespace);
    if (this.catalog.isReady) this.answerIfUnserved(watch);
  }

  release(kind: GroupKind, namespace: string): void {
    const isOurOwn = kindName(kind) === kindName(EVENTS) && this.eventScopes.includes(namespace);
    if (!isOurOwn) this.byKind.get(kindName(kind))?.release(namespace);
  }

  reselect(selection: Selection): void {
    this.selection = selection;
    for (const kind of this.catalog.all()) this.serve(kind);
  }

  isResource(key: ObjectKey): boolean {
    return this.byKind.get(kindName(key))?.isResource(key) ?? false;
  }

  stop(): void {
    this.catalog.stop();
    this.byKind.forEach((watch) => watch.stop());
  }

  /** Events are watched wherever resources are judged, without being asked for. */
  private get eventScopes(): string[] {
    const { named } = this.settings;
    return named.length > 0 ? named : [EVERYWHERE];
  }

  private serve(kind: ServedKind): void {
    // The dashboard offers only custom kinds, so a choice made there keeps the built-in ones.
    const { select, exclude } = this.selection;
    const kept = isBuiltIn(kind) && !kind.isCustom ? this.configured.select : [];
    const selection = { select: [...select, ...kept], exclude };
    this.watchOf(kind).serve(kind, isSelected(kind, selection, this.settings.named));
  }

  private complete(): void {
    this.byKind.forEach((watch) => this.answerIfUnserved(watch));
    if (this.catalog.isReady) return;
    for (const pattern of unmatchedPatterns(this.selection, this.catalog.all())) {
      this.access.emit({ type: 'warning', text: `No kind in the cluster matches "${pattern}".` });
    }
    this.access.link.status.kindsAnnounced();
  }

  private answerIfUnserved(watch: KindWatch): void {
    const { group } = watch.kind;
    if (this.catalog.failedGroups.has(group)) {
      watch.answerUnserved('failing', `the server for ${group} does not answer`);
    } else {
      watch.answerUnserved('dropped', 'the cluster does not serve this kind');
    }
  }

  private watchOf({ group, kind }: GroupKind): KindWatch {
    const name = kindName({ group, kind });
    const watch =
      this.byKind.get(name) ?? new KindWatch(this.access, { group, kind }, this.settings);
    this.byKind.set(name, watch);
    return watch;
  }
}
