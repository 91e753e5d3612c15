import { BUILT_IN_KINDS } from './built-in-kinds';
import type { KindDirectory, KnownKind } from './reference';
import type { Guess, Referrer } from './site';

/** Domains under which unrelated projects have their groups. */
const SHARED_DOMAIN = /(^|\.)(k8s\.io|x-k8s\.io|coreos\.com|openshift\.io|github\.(io|com))$/;

const BUILT_IN_BY_NAME = new Map(BUILT_IN_KINDS.map((kind) => [kind.kind.toLowerCase(), kind]));

export function kindsNamed(kinds: KindDirectory, name: string): readonly KnownKind[] {
  const known = kinds.named(name);
  const builtIn = BUILT_IN_BY_NAME.get(name.toLowerCase());
  if (!builtIn || known.some(({ group }) => group === builtIn.group)) return known;
  return [...known, builtIn];
}

/** How many labels two groups of one project share at their ends; 0 for different projects. */
function kinship(group: string, other: string): number {
  if (group === other) return Infinity;
  if (other === '') return 0;
  const labels = group.split('.').reverse();
  const others = other.split('.').reverse();
  const differsAt = labels.findIndex((label, index) => label !== others[index]);
  const shared = differsAt < 0 ? labels.length : differsAt;
  return shared >= (SHARED_DOMAIN.test(group) ? 3 : 2) ? shared : 0;
}

/** The candidate in the referrer's own group, or else in the one closest to it. */
export function nearestKind(candidates: readonly KnownKind[], group: string): Guess | undefined {
  if (candidates.length === 0) return undefined;
  const kinships = candidates.map((candidate) => kinship(group, candidate.group));
  const closest = Math.max(...kinships);
  const nearest = candidates.filter((_, index) => kinships[index] === closest);
  const [first] = nearest;
  if (!first || closest === 0) return undefined;
  return {
    group: first.group,
    kind: first.kind,
    namespaced: first.namespaced,
    certain: nearest.length === 1,
  };
}

/** The kind of the same project after which a field is named. */
export function kindAfterStem(stem: string[], referrer: Referrer): Guess | undefined {
  const whole = nearestKind(referrer.kinds.named(stem.join('')), referrer.group);
  if (whole) return whole;
  // `sourceDatabaseRef` for a Database.
  for (let start = 1; start < stem.length; start++) {
    const ending = nearestKind(referrer.kinds.named(stem.slice(start).join('')), referrer.group);
    if (ending) return { ...ending, certain: false };
  }
  return undefined;
}

/** Words that end a kind's name, and are as often meant in their everyday sense. */
const VAGUE = /^(target|source|key|config|resource|object|template|parent|store|provider|policy)$/;

/** `clusterRef` for the one kind of the group that is a SomethingCluster. */
export function kindEndingWith(stem: string[], referrer: Referrer): Guess | undefined {
  const ending = stem.join('');
  const [only, rival] = referrer.kinds
    .inGroup(referrer.group)
    .filter(({ kind }) => kind !== referrer.kind && kind.toLowerCase().endsWith(ending))
    // Where there is a cluster-wide twin, the namespaced one is the default.
    .filter(({ kind }) => !/^Cluster[A-Z]/.test(kind));
  if (!only || rival) return undefined;
  const { group, kind, namespaced } = only;
  return { group, kind, namespaced, certain: !VAGUE.test(ending) };
}
