/** `*` in any field but `source` stands for all. An empty namespace is the cluster scope. */
export interface Grant {
  /** A source's key. */
  source: string;
  group: string;
  /** A kind, or `POD_LOG`. */
  kind: string;
  namespace: string;
}

/** What one reader may see. Every read of the store takes one, and applies it in SQL. */
export type Scope =
  | { everything: true }
  | {
      everything: false;
      /** Sees their own uploads whole, and others' only once shared. */
      user: string;
      grants: Grant[];
      /** Is told of every source, and may remove it or choose its kinds. Sees no more for that. */
      admin?: boolean;
      /** The names of the clusters that have no grant because they could not be asked. */
      leftOut?: string[];
      /** Is shown no evidence that needs a right of its own, whatever the grants. */
      anonymous?: boolean;
    };

export const EVERYTHING: Scope = { everything: true };

/** Where only one cluster was asked for, the others are not missed. */
export function leftOutOf(scope: Scope, asked?: string): string[] {
  const all = scope.everything ? [] : (scope.leftOut ?? []);
  return all.filter((cluster) => asked === undefined || cluster === asked);
}
