import type { AuditedWrite } from '@/lib/evidence/audit';
import { hasLabels } from '@/lib/controllers/workload';
import type { SpecDigest } from '@/lib/evidence/spec-digest';
import { compact, NONE } from '@/lib/model/compact';
import type { Writer } from '@/lib/model/history';
import type { JsonObject } from '@/lib/model/json';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Unchecked } from '@/lib/model/verdict';
import type { KindProfile } from '@/lib/profiles/schema';
import type { InventoryEntry } from '@/lib/references/inventory';
import type { Reference } from '@/lib/references/reference';
import type { Neighbour, ObjectState } from '@/lib/rules/context';
import type { RecalledResource } from '../batch';
import { SERVICE, WORKLOAD_KINDS } from '../built-in-kinds';
import { KeyedSets, KeyMap, SetMap } from '../maps';

export interface Owner extends GroupKind {
  name: string;
  uid?: string;
  /** Only a label names it, so it may be in another namespace or cluster. */
  isLabelled?: boolean;
}

/** What is kept of any object. */
export interface ObservedObject extends Neighbour {
  uid?: string;
  resourceVersion?: string;
  isTerminating: boolean;
  owners: readonly Owner[];
  /** The keys of a Secret or ConfigMap, where they were read for this resourceVersion. */
  keys?: string[];
  /** Of a Service. */
  selector?: JsonObject;
  /** Of a workload. */
  podLabels?: JsonObject;
  /** The Helm release that installed it. */
  release?: ObjectKey;
  resource?: Resource;
}

/** A revision of a resource that has not gone into its history yet. */
export interface UnsentRevision {
  body: KubeObject;
  state: ObjectState;
  writer: Writer;
  writtenAt: Time;
  seenAt: Time;
  /** Whether it was seen as it happened, rather than in a list or a capture. */
  watched: boolean;
}

/** An object that is judged. */
export interface Resource {
  id: string;
  object: ObservedObject;
  state: ObjectState;
  profile: KindProfile;
  /** What its fields name. */
  references: readonly Reference[];
  /** What it depends on without naming it in a field, such as its owners and its usual outputs. */
  implied: readonly Reference[];
  /** What it says that it has applied. */
  inventory: readonly InventoryEntry[];
  /** Absent once no further revision can come. */
  spec?: SpecDigest;
  /** The kind whose controller looks after it: its own or, for a built-in object, its owner's. */
  controllerKind: GroupKind;
  revisedAt: Time;
  revisionCount: number;
  unsent: readonly UnsentRevision[];
  /** What is known to be lacking in its latest revision. */
  unchecked?: Unchecked[];
  /** Its latest writes in an audit log, oldest first. */
  writes?: AuditedWrite[];
  /** What the store knew of it before a restart, until that has been taken over. */
  recalled?: RecalledResource;
}

/** Owners of owners are followed this far up. */
const MOST_GENERATIONS = 6;

const placeOf = (namespace: string, name: string): string => `${namespace}/${name}`;

const namesOf = ({ key }: ObservedObject): string[] => [key.name, placeOf(key.namespace, key.name)];

/** Resources by what a log line may call them. */
class ResourceNames {
  readonly byUid = new Map<string, ObservedObject>();
  /** By name, and by `namespace/name`. */
  private readonly byName = new Map<string, ObservedObject[]>();

  constructor(resources: Iterable<Resource>) {
    for (const { object } of resources) this.add(object);
  }

  /** Given a namespace, only the resources in it and those that are cluster-scoped. */
  named(name: string, namespace?: string): readonly ObservedObject[] {
    if (namespace === undefined) return this.byName.get(name) ?? [];
    const clusterScoped = this.byName.get(placeOf('', name)) ?? NONE;
    const namespaced = namespace === '' ? undefined : this.byName.get(placeOf(namespace, name));
    return namespaced?.concat(clusterScoped) ?? clusterScoped;
  }

  add(object: ObservedObject): void {
    if (object.uid) this.byUid.set(object.uid, object);
    for (const name of namesOf(object)) {
      const namesakes = this.byName.get(name);
      if (namesakes) namesakes.push(object);
      else this.byName.set(name, [object]);
    }
  }

  remove(object: ObservedObject): void {
    if (object.uid) this.byUid.delete(object.uid);
    for (const name of namesOf(object)) {
      const namesakes = this.byName.get(name) ?? [];
      namesakes.splice(namesakes.indexOf(object), 1);
      if (namesakes.length === 0) this.byName.delete(name);
    }
  }
}

/** An owner is in its child's namespace, or in none. */
const ownerKeys = ({ group, kind, name }: Owner, namespace: string): [ObjectKey, ObjectKey] => [
  { group, kind, namespace, name },
  { group, kind, namespace: '', name },
];

/** Every object that is known, with the ways to find it: by key, name, owner and reference. */
export class ObjectIndex {
  readonly resources = new Set<Resource>();
  readonly byControllerKind = new SetMap<string, Resource>();
  private readonly byKey = new KeyMap<ObservedObject>();
  private readonly byOwner = new KeyedSets<ObservedObject>();
  private readonly byRelease = new KeyedSets<ObservedObject>();
  private readonly byTarget = new KeyedSets<Resource>();
  private knownNames: ResourceNames | undefined;

  /** Only logs need this index, so it is first made when one is read. */
  get names(): ResourceNames {
    return (this.knownNames ??= new ResourceNames(this.resources));
  }

  get(key: ObjectKey): ObservedObject | undefined {
    return this.byKey.get(key);
  }

  objectsOf(kind: GroupKind, namespace: string = ''): Iterable<ObservedObject> {
    return this.byKey.valuesOf(kind, namespace);
  }

  *resourcesIn(namespace: string): Generator<Resource> {
    for (const { resource } of this.byKey.valuesIn(namespace)) if (resource) yield resource;
  }

  someResourceOf(kind: GroupKind): Resource | undefined {
    for (const { resource } of this.objectsOf(kind)) if (resource) return resource;
    return undefined;
  }

  namespacesOf(kind: GroupKind): string[] {
    return [...this.byKey.namespacesOf(kind)];
  }

  namersOf(key: ObjectKey): ReadonlySet<Resource> {
    return this.byTarget.get(key);
  }

  namersOfKind(kind: GroupKind, namespace: string): Iterable<Resource> {
    return this.byTarget.valuesOf(kind, namespace);
  }

  ownerOf(child: Pick<ObservedObject, 'key'>, owner: Owner): ObservedObject | undefined {
    const [beside, clusterScoped] = ownerKeys(owner, child.key.namespace);
    const found = this.get(beside) ?? this.get(clusterScoped);
    const isNamesake =
      found?.uid !== undefined && owner.uid !== undefined && found.uid !== owner.uid;
    return isNamesake ? undefined : found;
  }

  childrenOf(owner: Neighbour): ObservedObject[] {
    return [...this.byOwner.get(owner.key)].filter((child) =>
      child.owners.some((named) => this.ownerOf(child, named) === owner),
    );
  }

  /** The objects that an entry of an inventory stands for. */
  appliedAs({ target, isHere, isRelease }: InventoryEntry): ObservedObject[] {
    if (isRelease) return [...this.byRelease.get(target)];
    const listed = isHere && this.get(target);
    return listed ? [listed] : [];
  }

  ancestorsOf(child: Pick<ObservedObject, 'key' | 'owners'>): ObservedObject[] {
    const ancestors = new Set<ObservedObject>();
    let generation = [child];
    for (let depth = 0; depth < MOST_GENERATIONS && generation.length > 0; depth++) {
      const owners = generation.flatMap((one) =>
        one.owners.flatMap((by) => this.ownerOf(one, by) ?? []),
      );
      const unseen = [...new Set(owners)].filter((owner) => !ancestors.has(owner));
      for (const owner of unseen) ancestors.add(owner);
      generation = unseen;
    }
    return [...ancestors];
  }

  backendsOf({ key }: Neighbour): ObservedObject[] {
    const selector = this.get(key)?.selector;
    if (!selector) return [];
    return WORKLOAD_KINDS.flatMap((kind) => [...this.objectsOf(kind, key.namespace)]).filter(
      ({ podLabels = {} }) => hasLabels(podLabels, selector),
    );
  }

  servicesSelecting({
    key,
    podLabels,
  }: Pick<ObservedObject, 'key' | 'podLabels'>): ObservedObject[] {
    if (!podLabels) return [];
    return [...this.objectsOf(SERVICE, key.namespace)].filter(({ selector = {} }) =>
      hasLabels(podLabels, selector),
    );
  }

  add(object: ObservedObject): void {
    this.byKey.set(object.key, object);
  }

  remove(object: ObservedObject): void {
    this.setOwners(object, []);
    this.setRelease(object, undefined);
    this.byKey.delete(object.key);
  }

  setOwners(object: ObservedObject, owners: readonly Owner[]): void {
    const keysOf = (list: readonly Owner[]): ObjectKey[] =>
      list.flatMap((owner) => ownerKeys(owner, object.key.namespace));
    for (const key of keysOf(object.owners)) this.byOwner.delete(key, object);
    for (const key of keysOf(owners)) this.byOwner.add(key, object);
    object.owners = compact(owners);
  }

  setRelease(object: ObservedObject, release: ObjectKey | undefined): void {
    if (object.release) this.byRelease.delete(object.release, object);
    if (release) this.byRelease.add(release, object);
    object.release = release;
  }

  addResource(resource: Resource, controllerKind: string): void {
    resource.object.resource = resource;
    resource.object.isResource = true;
    this.resources.add(resource);
    this.byControllerKind.add(controllerKind, resource);
    this.knownNames?.add(resource.object);
  }

  removeResource(resource: Resource, controllerKind: string): void {
    resource.object.resource = undefined;
    resource.object.isResource = false;
    this.resources.delete(resource);
    this.byControllerKind.delete(controllerKind, resource);
    this.knownNames?.remove(resource.object);
  }

  /** Returns the objects that no resource depends on any more. */
  setTargets(
    resource: Resource,
    targets: Pick<Resource, 'references' | 'implied' | 'inventory'>,
  ): ObjectKey[] {
    const keysOf = ({ references, implied, inventory }: typeof targets): ObjectKey[] =>
      [...references, ...implied, ...inventory].map(({ target }) => target);
    const previous = keysOf(resource);
    for (const key of previous) this.byTarget.delete(key, resource);
    for (const key of keysOf(targets)) this.byTarget.add(key, resource);
    resource.references = compact(targets.references);
    resource.implied = compact(targets.implied);
    resource.inventory = compact(targets.inventory);
    return previous.filter((key) => this.namersOf(key).size === 0);
  }
}
