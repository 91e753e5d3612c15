import { valuesAt } from '@/lib/model/field-path';
import { asText, isObject } from '@/lib/model/json';
import { isSameKindName } from '@/lib/model/kind';
import { groupOf } from '@/lib/model/kube';
import type { GroupKind, KubeObject } from '@/lib/model/kube';
import type { KindProfile, Profile, RuleSettings } from './schema';

type Entry = Profile['kinds'][number];

interface KindEntries {
  /** Merges the entries that pass a test. */
  mergeWhere: (matches: (entry: Entry) => boolean) => KindProfile;
  /** Those that match only some objects of the kind, by their labels or fields. */
  selective: Entry[];
  forEveryObject: KindProfile;
  /** Keyed by which of the selective entries match. */
  merged: Map<string, KindProfile>;
}

const isSelective = ({ match }: Entry): boolean => Boolean(match.labels ?? match.fields);

function specificity(entry: Entry): number {
  return (entry.match.kinds ? 1 : 0) + (isSelective(entry) ? 2 : 0);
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

function merge(entries: (KindProfile & Partial<Entry>)[]): KindProfile {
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

type StatusProfile = NonNullable<KindProfile['status']>;

/** The built-in types stay in their lists, unless the user has put them in another. */
function joinConditions(
  builtIn: StatusProfile['conditions'] = {},
  own: StatusProfile['conditions'] = {},
): StatusProfile['conditions'] {
  const named = Object.values(own).flat();
  const joined = { ...own };
  for (const list of ['ready', 'failure', 'failsWhenTrue', 'failsWhenFalse', 'advisory'] as const) {
    const isReplaced = list === 'ready' || list === 'failure';
    const kept = builtIn[list]?.filter((type) => !named.includes(type)) ?? [];
    if (kept.length > 0 && !(isReplaced && own[list]))
      joined[list] = [...kept, ...(own[list] ?? [])];
  }
  return joined;
}

/** What a user says about a status must take effect, whichever way the built-in profile reads it. */
function overrule(builtIn: KindProfile, own: KindProfile): KindProfile {
  const merged = merge([builtIn, own]);
  if (!builtIn.status || !own.status) return merged;
  const { none, state, healthCheckExprs, conditions } = own.status;
  const saysHowToRead = [none, state, healthCheckExprs, conditions?.ready].some(Boolean);
  const status = {
    ...merged.status,
    conditions: joinConditions(builtIn.status.conditions, conditions),
  };
  return {
    ...merged,
    status: saysHowToRead ? { ...status, none, state, healthCheckExprs } : status,
  };
}

function hasOneOf(object: KubeObject, path: string, wanted: string[]): boolean {
  const values = valuesAt(object, path).map(({ value }) => asText(value) ?? '');
  return values.length === 0 ? wanted.includes('') : values.some((value) => wanted.includes(value));
}

function selects({ match: { labels = {}, fields = {} } }: Entry, object: KubeObject): boolean {
  return (
    Object.entries(labels).every(([key, value]) => object.metadata.labels?.[key] === value) &&
    Object.entries(fields).every(([path, values]) => hasOneOf(object, path, values))
  );
}

export function matchesGroup(pattern: string, group: string): boolean {
  return pattern.startsWith('*.') ? group.endsWith(pattern.slice(1)) : pattern === group;
}

/**
 * Finds what the profiles say about an object. A later profile wins over an earlier one, and any of
 * them over a built-in one. Within one profile, the more specific entry wins.
 */
export class ProfileSet {
  private readonly byGroup = new Map<string, Map<string, KindEntries>>();

  /** `builtInFor` is asked only about the groups that are met, so most are never parsed. */
  constructor(
    private readonly profiles: Profile[],
    private readonly builtInFor: (group: string) => Profile[] = () => [],
  ) {}

  for(object: KubeObject): KindProfile {
    const { mergeWhere, selective, forEveryObject, merged } = this.entriesOf(object);
    if (selective.length === 0) return forEveryObject;
    const key = selective.map((entry) => selects(entry, object)).join();
    const profile = merged.get(key) ?? mergeWhere((entry) => selects(entry, object));
    merged.set(key, profile);
    return profile;
  }

  /** Leaves out the entries that depend on an object's labels or fields. */
  forKind({ group, kind }: GroupKind): KindProfile {
    return this.entriesOfKind(group, kind).forEveryObject;
  }

  /** Whether an entry claims the object, by its labels, as a resource to be judged. */
  adopts(object: KubeObject): boolean {
    return this.entriesOf(object).selective.some(
      (entry) => entry.match.labels && selects(entry, object),
    );
  }

  private entriesOf({ apiVersion, kind }: KubeObject): KindEntries {
    return this.entriesOfKind(groupOf(apiVersion), kind);
  }

  private entriesOfKind(group: string, kind: string): KindEntries {
    const known = this.byGroup.get(group)?.get(kind);
    if (known) return known;

    const isNamed = (written: string): boolean => isSameKindName(written, kind);
    const entriesIn = (profiles: Profile[]): Entry[] =>
      profiles
        .flatMap(({ kinds }) => kinds.toSorted((a, b) => specificity(a) - specificity(b)))
        .filter(
          ({ match }) => matchesGroup(match.group, group) && (match.kinds?.some(isNamed) ?? true),
        );
    const own = entriesIn(this.profiles);
    const builtIn = entriesIn(this.builtInFor(group));
    const mergeWhere: KindEntries['mergeWhere'] = (matches) =>
      overrule(merge(builtIn.filter(matches)), merge(own.filter(matches)));
    const found: KindEntries = {
      mergeWhere,
      selective: [...builtIn, ...own].filter(isSelective),
      forEveryObject: mergeWhere((entry) => !isSelective(entry)),
      merged: new Map(),
    };
    const kinds = this.byGroup.get(group) ?? new Map<string, KindEntries>();
    this.byGroup.set(group, kinds.set(kind, found));
    return found;
  }
}

/** What the user can change about how resources are judged. */
export interface EngineSettings {
  profiles: ProfileSet;
  rules: RuleSettings;
}
