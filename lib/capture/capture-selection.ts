import { groupBy } from '@/lib/model/group-by';
import { matchesLabels } from '@/lib/model/label-selector';
import type { LabelRequirement } from '@/lib/model/label-selector';
import { guessPlural } from '@/lib/model/kind';
import { keyOf } from '@/lib/model/kube';
import type { GroupKind, KubeObject, OwnerReference } from '@/lib/model/kube';
import { selects } from '@/lib/model/selection';
import type { Selection } from '@/lib/model/selection';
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
  private readonly leftOut: Map<string, KubeObject[]>;
  private readonly matchesNothing: boolean;

  constructor(
    private readonly filter: CaptureFilter,
    private readonly kinds: KnownKinds,
    objects: KubeObject[],
  ) {
    const { selection, namespaces, labels } = filter;
    const isNarrowed = [selection.select, selection.exclude, namespaces, labels].some(
      (terms) => terms.length > 0,
    );
    this.matchesNothing = isNarrowed && !objects.some((object) => this.has(object));
    const leftOut = isNarrowed
      ? objects.filter((object) => kinds.isCustom(keyOf(object)) && !this.has(object))
      : [];
    this.leftOut = groupBy(leftOut, ({ kind, metadata }) => `${kind}/${metadata.name}`);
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
    return namesakes.some(({ metadata }) => !uid || !metadata.uid || metadata.uid === uid);
  }
}
