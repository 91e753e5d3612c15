import { groupBy } from '@/lib/model/group-by';
import { matchesLabels } from '@/lib/model/label-selector';
import type { LabelRequirement } from '@/lib/model/label-selector';
import { guessPlural } from '@/lib/model/kind';
import { keyOf } from '@/lib/model/kube';
import type { GroupKind, KubeObject, OwnerReference } from '@/lib/model/kube';
import { selects } from '@/lib/model/selection';
import type { Selection } from '@/lib/model/selection';
import type { HeldObject } from './held-object';
import type { KnownKinds } from './known-kinds';

export interface CaptureFilter {
  selection: Selection;
  /** Empty for all. */
  namespaces: string[];
  labels: LabelRequirement[];
}

/** Which objects of one cluster are resources. The rest are still evidence. */
export class CaptureSelection {
  /** By kind and name, which objects in several namespaces may share. */
  private readonly leftOut: Map<string, HeldObject[]>;
  private readonly matchesNothing: boolean;

  constructor(
    private readonly filter: CaptureFilter,
    private readonly kinds: KnownKinds,
    objects: HeldObject[],
  ) {
    const { selection, namespaces, labels } = filter;
    const isNarrowed = [selection.select, selection.exclude, namespaces, labels].some(
      (terms) => terms.length > 0,
    );
    this.matchesNothing = isNarrowed && !objects.some((object) => this.has(object.read()));
    const leftOut = isNarrowed
      ? objects.filter((object) => kinds.isCustom(object.key) && !this.has(object.read()))
      : [];
    this.leftOut = groupBy(leftOut, ({ key }) => `${key.kind}/${key.name}`);
  }

  hasKind(kind: GroupKind): boolean {
    const { selection } = this.filter;
    if (selection.select.length === 0 && !this.kinds.isCustom(kind)) return false;
    const plural = this.kinds.get(kind)?.plural ?? guessPlural(kind.kind);
    return selects(selection, { group: kind.group, plural });
  }

  has(object: KubeObject): boolean {
    const { namespaces, labels } = this.filter;
    const key = keyOf(object);
    const inScope = namespaces.length === 0 || namespaces.includes(key.namespace);
    return inScope && this.hasKind(key) && matchesLabels(labels, object.metadata.labels);
  }

  /** A pool's Namespace, say, is judged along with the pool, and left out along with it. */
  isServedBy({ metadata: { ownerReferences = [] } }: KubeObject): boolean {
    return !this.matchesNothing && !ownerReferences.some((owner) => this.isLeftOut(owner));
  }

  private isLeftOut({ kind, name, uid }: OwnerReference): boolean {
    const namesakes = this.leftOut.get(`${kind}/${name}`) ?? [];
    return namesakes.some((other) => !uid || !other.uid || other.uid === uid);
  }
}
