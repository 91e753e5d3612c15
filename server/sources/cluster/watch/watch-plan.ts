export const EVERYWHERE = '';

/** Where a source may look. */
export interface Reach {
  /** From `--namespace`. Empty when resources are judged everywhere. */
  named: string[];
  /** The context's namespace, for a user who may not look everywhere. */
  home: string;
  namespaceWatches: number;
}

export interface Need {
  namespaced: boolean;
  selected: boolean;
  demanded: ReadonlySet<string>;
}

export interface WatchPlan {
  /** Whether to try one watch for the whole cluster. */
  clusterWide: boolean;
  /** What to watch where that one is not tried, or is forbidden. */
  namespaces: string[];
}

export function planWatches({ namespaced, selected, demanded }: Need, reach: Reach): WatchPlan {
  if (!namespaced) return { clusterWide: selected || demanded.size > 0, namespaces: [] };

  const isRestricted = reach.named.length > 0;
  const needsAll = selected || demanded.has(EVERYWHERE);
  const insteadOfAll = isRestricted ? reach.named : [reach.home];
  const namespaces = [...(needsAll ? insteadOfAll : []), ...demanded];
  const isWidespread = !isRestricted && (selected || demanded.size > reach.namespaceWatches);
  return {
    // The named namespaces bound what is judged, and not where its controller may run.
    clusterWide: isWidespread || demanded.has(EVERYWHERE),
    namespaces: namespaces.filter((namespace) => namespace !== EVERYWHERE),
  };
}
