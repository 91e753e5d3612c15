import type { KindInfo } from '@/lib/model/kind';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Basis } from '@/lib/model/verdict';

/** An object that a resource names. Owner references are not among them. */
export interface Reference {
  /** The field that holds the name, with list indexes: `spec.valuesFrom[0].name`. */
  field: string;
  target: ObjectKey;
  /** An output is written by the resource's controller, and is due only once it is ready. */
  role: 'input' | 'output';
  /** It may be absent with nothing wrong, whatever the resource's siblings have. */
  optional: boolean;
  /** The keys that it needs inside a Secret or ConfigMap. */
  keys: string[];
  /** `guessed` where the kind, the namespace or the role is a guess. */
  basis: Basis;
}

export type KnownKind = GroupKind & Pick<KindInfo, 'namespaced'>;

/** The kinds that a cluster serves, or that a capture holds. */
export interface KindDirectory {
  /** Every kind of that name, in any group. Case is ignored. */
  named(kind: string): readonly KnownKind[];
  inGroup(group: string): readonly KnownKind[];
}

/** The resource whose references are sought. */
export interface Referrer extends GroupKind {
  object: KubeObject;
  namespace: string;
  kinds: KindDirectory;
}

/** The kind that a field is taken to name. */
export interface TargetKind extends KnownKind {
  basis: Basis;
  optional?: boolean;
  output?: boolean;
}
