import { groupBy } from '@/lib/model/group-by';
import type { GroupKind } from '@/lib/model/kube';
import { formatTime } from '@/lib/model/time';
import { listed } from '@/lib/text/wording';
import { isBarred } from './coverage';
import type { Resource } from './resource';
import type { World } from './world';

const NAMED = 5;

/** A sentence for each of the first few selected kinds that cannot be read, and one for the rest. */
export function unreadableKinds(
  { coverage, catalogue }: World,
  state: 'failing' | 'forbidden',
): string[] {
  const gaps = coverage.gapsIn(state);
  const sentences = gaps.slice(0, NAMED).map(({ kind, from, why }) => {
    const name = kind && catalogue.resourceName(kind);
    return `${name} cannot be read since ${formatTime(from)}: ${why}`;
  });
  const more = gaps.length - NAMED;
  return more > 0 ? [...sentences, `Nor can ${more} more of the selected kinds.`] : sentences;
}

export function whyNarrowed({ coverage }: World, kind: GroupKind): string | undefined {
  const namespaces = coverage.narrowedTo(kind);
  if (namespaces.length === 0) return undefined;
  return `Forbidden cluster-wide, so read only in ${listed(namespaces)}`;
}

/** A sentence for each set of selected kinds that are read in the same few namespaces. */
export function narrowedKinds(world: World): string[] {
  const alike = groupBy(world.coverage.narrowedKinds(), (kind) => whyNarrowed(world, kind));
  return [...alike].map(([why, kinds]) => {
    const names = kinds.map((kind) => world.catalogue.resourceName(kind)).sort();
    return `${why}: ${listed(names)}. Name the namespaces to read with --namespace.`;
  });
}

/** Whether the statuses that are known of what it names and owns are still being kept current. */
export function seesNeighbours({ coverage, index, isLive }: World, resource: Resource): boolean {
  if (!isLive || !coverage.hasBeenBarred) return true;
  const named = resource.references.flatMap(({ target }) => index.get(target) ?? []);
  const children = index.childrenOf(resource.entry);
  const grandchildren = children.flatMap((child) => index.childrenOf(child));
  return ![...named, ...children, ...grandchildren].some(
    ({ key, state }) => state && isBarred(coverage.sightOf(key, key.namespace)),
  );
}
