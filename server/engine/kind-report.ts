import { isDeepStrictEqual } from 'node:util';
import { isBuiltIn } from '@/lib/model/built-in';
import { kindName } from '@/lib/model/kube';
import type { GroupKind } from '@/lib/model/kube';
import type { KindStatus } from './batch';
import { whyNarrowed } from './blind-spots';
import type { World } from './world';

/** Tells the store of the kinds whose coverage or controller has changed. */
export class KindReporter {
  private readonly touched = new Map<string, GroupKind>();
  private readonly told = new Map<string, KindStatus>();

  constructor(private readonly world: World) {}

  touch({ group, kind }: GroupKind): void {
    this.touched.set(kindName({ group, kind }), { group, kind });
  }

  take(): KindStatus[] {
    const statuses = [...this.touched.values()].map((kind) => this.statusOf(kind));
    this.touched.clear();
    const changed = statuses.filter(
      (status) => !isDeepStrictEqual(status, this.told.get(kindName(status))),
    );
    for (const status of changed) this.told.set(kindName(status), status);
    return changed;
  }

  private statusOf(kind: GroupKind): KindStatus {
    const { catalogue, coverage, controllers, table, isLive } = this.world;
    const name = kindName(kind);
    const hasResources = table.byKey.hasAny(kind);
    const [adopted] = isBuiltIn(kind) ? table.byKey.valuesOf(kind) : [];
    const { view, choice, logs } = controllers.of(adopted?.controllerKind ?? name) ?? {};
    const sight = coverage.overall(kind);
    const unsaid = !isLive && hasResources ? 'listed' : 'unwatched';
    return {
      ...kind,
      plural: catalogue.pluralOf(kind),
      selected: hasResources || (isLive && coverage.isSelected(kind)),
      custom: !isBuiltIn(kind),
      state: sight?.state ?? unsaid,
      why: sight?.why ?? whyNarrowed(this.world, kind),
      controllerId: view?.id,
      controllerWhy: choice?.why ?? (logs?.why && `No log is read: ${logs.why}.`),
    };
  }
}
