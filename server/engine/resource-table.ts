import { digestSpec } from '@/lib/evidence/spec-digest';
import { isBuiltIn } from '@/lib/model/built-in';
import { keyText, kindName } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Reference } from '@/lib/references/reference';
import type { RecalledResource, ResourceChange } from './batch';
import type { Entry } from './entry';
import { resourceId } from './ids';
import { MultiMap } from './multi-map';
import { changeOf, emptyChange, finalChange } from './resource';
import type { Resource } from './resource';
import { firstState, recordFirstSight } from './revise';
import type { Sighting } from './revise';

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
  readonly byId = new Map<string, Resource>();
  readonly byUid = new Map<string, Resource>();
  readonly byKind = new MultiMap<Resource>();
  readonly byControllerKind = new MultiMap<Resource>();
  /** By the key of each object that they name, and by its kind. */
  readonly byTarget = new MultiMap<Resource>();
  readonly byTargetKind = new MultiMap<Resource>();

  private readonly awaited = new Map<string, RecalledResource>();
  private readonly namespaces = new Map<string, Set<string>>();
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
    const beginning = { ...this.options, recalled };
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
    };
    Object.assign(entry, { resource, state: resource.state, isResource: true });
    recordFirstSight(resource, sighting, beginning);

    this.byId.set(id, resource);
    if (entry.uid) this.byUid.set(entry.uid, resource);
    this.byKind.add(kindName(entry.key), resource);
    this.byControllerKind.add(resource.controllerKind, resource);
    const namespaces = this.namespaces.get(kindName(entry.key)) ?? new Set<string>();
    if (entry.key.namespace)
      this.namespaces.set(kindName(entry.key), namespaces.add(entry.key.namespace));
    return resource;
  }

  /** Where resources of a kind have been seen. */
  namespacesOf(kind: string): Iterable<string> {
    return this.namespaces.get(kind) ?? [];
  }

  /** Returns the targets that nothing names any more. */
  setReferences(resource: Resource, references: Reference[]): ObjectKey[] {
    const previous = resource.references;
    for (const { target } of previous) {
      this.byTarget.delete(keyText(target), resource);
      this.byTargetKind.delete(kindName(target), resource);
    }
    for (const { target } of references) {
      this.byTarget.add(keyText(target), resource);
      this.byTargetKind.add(kindName(target), resource);
    }
    resource.references = references;
    return previous
      .map(({ target }) => target)
      .filter((target) => !this.byTarget.has(keyText(target)));
  }

  remove(resource: Resource, at: Time): void {
    const { id, entry, verdict, state } = resource;
    Object.assign(entry, { resource: undefined, isResource: false });
    this.byId.delete(id);
    if (entry.uid) this.byUid.delete(entry.uid);
    this.byKind.delete(kindName(entry.key), resource);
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
