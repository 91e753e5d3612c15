import { digestSpec } from '@/lib/evidence/spec-digest';
import { isBuiltIn } from '@/lib/model/built-in';
import { sameJson } from '@/lib/model/json';
import { kindName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { trimmed } from '@/lib/model/trimmed';
import type { Reference } from '@/lib/references/reference';
import { emptyChange } from './batch';
import type { RecalledResource, ResourceChange } from './batch';
import type { Entry } from './entry';
import { resourceId } from './ids';
import { KeyedSets, KeyMap } from './key-map';
import { MultiMap } from './multi-map';
import { changeOf, finalChange } from './resource';
import type { Resource } from './resource';
import { firstState, recordFirstSight } from './revise';
import { shareReference } from './shared-text';
import type { Sighting } from './sighting';

export interface TableOptions {
  source: string;
  isLive: boolean;
  keepsHistory: boolean;
  recalled: RecalledResource[];
}

/**
 * A resource that is selected again has spans in the store that are not recalled. Counting on from
 * the seconds since 2020 keeps clear of their serials.
 */
const firstSerial = (at: Time): number =>
  Math.max(0, Math.floor((at - Date.UTC(2020, 0)) / SECOND));

/** The resources of a source, the ways to find them, and those still to be seen since a restart. */
export class ResourceTable {
  readonly all = new Set<Resource>();
  readonly byUid = new Map<string, Resource>();
  readonly byKey = new KeyMap<Resource>();
  readonly byControllerKind = new MultiMap<Resource>();
  /** By the key of each object that they name. */
  readonly byTarget = new KeyedSets<Resource>();

  private readonly awaited = new Map<string, RecalledResource>();
  private farewells: ResourceChange[] = [];

  constructor(private readonly options: TableOptions) {
    for (const recalled of options.recalled) this.awaited.set(recalled.id, recalled);
  }

  get hasFarewells(): boolean {
    return this.farewells.length > 0;
  }

  add(entry: Entry, sighting: Sighting): Resource {
    const id = resourceId(this.options.source, entry.key, entry.uid);
    const recalled = this.awaited.get(id);
    this.awaited.delete(id);
    const { isLive, keepsHistory } = this.options;
    const beginning = { isLive, keepsHistory, recalled };
    const [owner] = isBuiltIn(entry.key) ? entry.owners : [];
    const resource: Resource = {
      id,
      entry,
      state: firstState(sighting, beginning),
      profile: sighting.profile,
      references: [],
      spec: digestSpec(sighting.object.spec),
      controllerKind: kindName(owner ?? entry.key),
      revisedAt: sighting.at,
      revisions: 1,
      open: recalled?.openSpans ?? [],
      lastSerial: recalled?.lastSerial ?? firstSerial(sighting.at),
      verdict: recalled?.verdict,
      change: undefined,
      waitingSince: undefined,
    };
    entry.resource = resource;
    entry.state = resource.state;
    entry.isResource = true;
    recordFirstSight(resource, sighting, beginning);

    this.all.add(resource);
    if (entry.uid) this.byUid.set(entry.uid, resource);
    this.byKey.set(entry.key, resource);
    this.byControllerKind.add(resource.controllerKind, resource);
    return resource;
  }

  /** Returns the targets that nothing names any more. */
  setReferences(resource: Resource, references: Reference[]): ObjectKey[] {
    const previous = resource.references;
    if (sameJson(previous, references)) return [];
    for (const { target } of previous) this.byTarget.delete(target, resource);
    for (const reference of references) {
      shareReference(reference);
      this.byTarget.add(reference.target, resource);
    }
    resource.references = trimmed(references);
    return previous.map(({ target }) => target).filter((target) => !this.byTarget.has(target));
  }

  remove(resource: Resource, at: Time): void {
    const { entry, verdict, state } = resource;
    Object.assign(entry, { resource: undefined, isResource: false });
    this.all.delete(resource);
    if (entry.uid) this.byUid.delete(entry.uid);
    this.byKey.delete(entry.key);
    this.byControllerKind.delete(resource.controllerKind, resource);

    const { state: reported, claim } = state.facts.status;
    const change = changeOf(resource);
    change.activity.push(...(resource.journal?.takeActivity() ?? []));
    const last = { findings: [], unchecked: [], links: [], ...verdict, reported, claim };
    this.farewells.push(finalChange(change, resource, last, at));
  }

  /** Gives up on the recalled resources that `isGone` picks out. */
  dismissAwaited(isGone: (key: ObjectKey) => boolean, at: Time): void {
    for (const recalled of this.awaited.values()) {
      if (!isGone(recalled.key)) continue;
      this.awaited.delete(recalled.id);
      this.farewells.push(
        finalChange(emptyChange(recalled), { open: recalled.openSpans }, recalled.verdict, at),
      );
    }
  }

  takeFarewells(): ResourceChange[] {
    const farewells = this.farewells;
    this.farewells = [];
    return farewells;
  }
}
