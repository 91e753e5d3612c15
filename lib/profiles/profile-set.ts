import { isObject } from '@/lib/model/json';
import { isSameKindName } from '@/lib/model/kind';
import { groupOf } from '@/lib/model/kube';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import type { KindProfile, Profile } from './schema';

type Entry = Profile['kinds'][number];

interface KindEntries {
  /** Weakest first. */
  entries: Entry[];
  labelled: Entry[];
  unlabelled: KindProfile;
  /** Keyed by which of the labelled entries match. */
  byLabels: Map<string, KindProfile>;
}

function specificity({ match }: Entry): number {
  return (match.kinds ? 1 : 0) + (match.labels ? 2 : 0);
}

/** Maps merge key by key. Anything else, lists included, is replaced. */
function overlay<T>(weaker: unknown, stronger: T): T {
  if (!isObject(weaker) || !isObject(stronger)) return stronger;
  const merged = { ...weaker, ...stronger };
  for (const key of Object.keys(stronger)) {
    Object.assign(merged, { [key]: overlay(weaker[key], stronger[key]) });
  }
  return merged;
}

function merge(entries: Entry[]): KindProfile {
  let merged: KindProfile = {};
  for (const { match, ...profile } of entries) {
    const fields = merged.references?.fields ?? [];
    const ignore = merged.references?.ignore ?? [];
    merged = overlay(merged, profile);
    // Half of one controller's description and half of another's would match nothing.
    if (profile.controller) merged.controller = profile.controller;
    if (!profile.references) continue;
    const added = profile.references.fields ?? [];
    const kept = fields.filter(({ field }) => !added.some((other) => other.field === field));
    merged.references = {
      fields: [...kept, ...added],
      ignore: [...ignore, ...(profile.references.ignore ?? [])],
    };
  }
  return merged;
}

function hasLabels({ metadata }: KubeObject, { match }: Entry): boolean {
  return Object.entries(match.labels ?? {}).every(
    ([key, value]) => metadata.labels?.[key] === value,
  );
}

/** A later profile wins over an earlier one. Within one, the more specific entry wins. */
export class ProfileSet {
  private readonly entries: Entry[];
  private readonly byGroup = new Map<string, Map<string, KindEntries>>();

  constructor(profiles: Profile[]) {
    this.entries = profiles.flatMap(({ kinds }) =>
      kinds.toSorted((a, b) => specificity(a) - specificity(b)),
    );
  }

  for(object: KubeObject): KindProfile {
    const { entries, labelled, unlabelled, byLabels } = this.entriesOf(object);
    if (labelled.length === 0) return unlabelled;
    const key = labelled.map((entry) => hasLabels(object, entry)).join();
    const profile = byLabels.get(key) ?? merge(entries.filter((entry) => hasLabels(object, entry)));
    byLabels.set(key, profile);
    return profile;
  }

  /** Leaves out the entries that depend on an object's labels. */
  forKind({ group, kind }: GroupKind): KindProfile {
    return this.entriesOfKind(group, kind).unlabelled;
  }

  /** Whether an entry claims the object, by its labels, as a resource to be judged. */
  adopts(object: KubeObject): boolean {
    return this.entriesOf(object).labelled.some((entry) => hasLabels(object, entry));
  }

  private entriesOf({ apiVersion, kind }: KubeObject): KindEntries {
    return this.entriesOfKind(groupOf(apiVersion), kind);
  }

  private entriesOfKind(group: string, kind: string): KindEntries {
    const known = this.byGroup.get(group)?.get(kind);
    if (known) return known;

    const isNamed = (written: string): boolean => isSameKindName(written, kind);
    const entries = this.entries.filter(
      ({ match }) => match.group === group && (match.kinds?.some(isNamed) ?? true),
    );
    const found: KindEntries = {
      entries,
      labelled: entries.filter(({ match }) => match.labels),
      unlabelled: merge(entries.filter(({ match }) => !match.labels)),
      byLabels: new Map(),
    };
    const kinds = this.byGroup.get(group) ?? new Map<string, KindEntries>();
    this.byGroup.set(group, kinds.set(kind, found));
    return found;
  }
}
