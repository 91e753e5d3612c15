import { readEvent } from '@/lib/evidence/event';
import { lastTouchedAt } from '@/lib/evidence/facts';
import { isBuiltIn, isSupporting } from '@/lib/model/built-in';
import { sameJson } from '@/lib/model/json';
import { keyOf } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { ObjectGone, ObjectSeen } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import { redactObject } from '@/lib/redaction/redact-object';
import { findReferences } from '@/lib/references/find-references';
import { newEntry, ownersOf, refreshEntry } from './entry';
import type { Entry } from './entry';
import { isAbout } from './event-index';
import { changeOf } from './resource';
import type { Resource } from './resource';
import { nextSupportingState, revise } from './revise';
import { sight } from './sighting';
import type { Sighting } from './sighting';
import { hasHealth, isEvent } from './supporting-kinds';
import type { World } from './world';

/** What others can see of an object. While this stays the same, they need not be judged again. */
function outwardFace({ keys, owners, state }: Entry): unknown[] {
  const { status } = state?.facts ?? {};
  return [keys, owners, status?.state, status?.claim, state?.past.advancedAt];
}

/** Keeps the index up to date with objects, and puts the resources that they touch on the agenda. */
export class Intake {
  /** The newest time in any object or Event. */
  newestTime: Time | undefined;
  /** Set when a resource was added, until it is cleared by whoever acts on that. */
  hasNewcomers = false;

  constructor(private readonly world: World) {}

  see({ object: unredacted, at, supporting, unselected }: ObjectSeen): void {
    const { index, platform, controllers, lookups, catalogue } = this.world;
    const object = redactObject(unredacted);
    const key = keyOf(object);
    if (isEvent(key)) return this.seeEvent(key, object);

    catalogue.inferFrom(key);
    const isResource = !unselected && this.isResource(object, key, supporting);
    const sighting = this.sightingOf(object, key, at, isResource);
    if (sighting && sighting.at > (this.world.horizon ?? Infinity) && this.isTooLate(key, sighting))
      return;

    const known = this.sameLife(key, object.metadata.uid, sighting?.at ?? at);
    const { resourceVersion } = object.metadata;
    const isRepeat = resourceVersion !== undefined && known?.resourceVersion === resourceVersion;
    const face = known && outwardFace(known);
    const wasTerminating = known?.isTerminating ?? false;
    const entry = known ?? newEntry(object, sighting?.facts.key ?? key);
    if (!known) index.add(entry);
    refreshEntry(entry, object);
    this.setOwners(entry, object);
    lookups.forget(key);

    if (isBuiltIn(key)) controllers.touch(platform.update(key, object));
    if (sighting) this.readState(entry, sighting, isResource, isRepeat);
    if (key.kind === 'Namespace' && wasTerminating !== entry.isTerminating)
      this.touchNamespace(key.name);
    if (!face || !sameJson(face, outwardFace(entry))) this.touchNeighbours(entry);
  }

  lose({ key, uid, at }: ObjectGone): void {
    const { index, lookups, events, agenda, table } = this.world;
    if (isEvent(key)) {
      const about = events.delete(key)?.about;
      return agenda.touchAll(
        about ? index.named(about.name).flatMap(({ resource }) => resource ?? []) : [],
      );
    }
    const entry = index.get(key);
    if (entry && uid !== undefined && entry.uid !== undefined && entry.uid !== uid) return;
    if (entry) this.remove(entry, at);
    if (uid === undefined) lookups.confirmAbsence(key);
    agenda.touchAll(table.byTarget.get(key));
  }

  /** Stops judging an object, which may still be evidence for others. */
  release(resource: Resource, at: Time): void {
    const { table, siblings, agenda, lookups, claims } = this.world;
    claims.withdraw(resource, at);
    for (const target of table.setReferences(resource, [])) lookups.forget(target);
    if (siblings.replace(resource.state.facts, undefined)) this.touchKind(resource);
    table.remove(resource, at);
    agenda.remove(resource);
  }

  remove(entry: Entry, at: Time): void {
    const { index, platform, controllers, lookups, table } = this.world;
    this.touchNeighbours(entry);
    if (entry.resource) this.release(entry.resource, at);
    index.remove(entry);
    if (isBuiltIn(entry.key)) controllers.touch(platform.update(entry.key, undefined));
    if (table.byTarget.has(entry.key)) lookups.sawGo(entry.key, at);
  }

  touchNeighbours(entry: Entry): void {
    const { agenda, table, index } = this.world;
    agenda.touchAll(table.byTarget.get(entry.key));
    if (entry.owners.length === 0) return;
    agenda.touchAll(index.ancestorsOf(entry).flatMap(({ resource }) => resource ?? []));
  }

  private sightingOf(
    object: KubeObject,
    key: ObjectKey,
    at: Time | undefined,
    isResource: boolean,
  ): Sighting | undefined {
    const { settings, isLive, now } = this.world;
    const isAdopted = isBuiltIn(key) && settings.profiles.adopts(object);
    if (!hasHealth(key) && !isAdopted && !isResource) return undefined;
    const sighting = sight(object, settings.profiles.for(object), at, isLive ? now() : undefined);
    const touchedAt = isLive ? undefined : (at ?? lastTouchedAt(sighting.facts));
    if (touchedAt !== undefined) this.newestTime = Math.max(this.newestTime ?? 0, touchedAt);
    return sighting;
  }

  /** A capture has no earlier body of an object that merely changed later, so its first one stands. */
  private isTooLate(key: ObjectKey, { facts }: Sighting): boolean {
    const { index, horizon = Infinity } = this.world;
    return index.get(key) !== undefined || (facts.createdAt ?? 0) > horizon;
  }

  private isResource(object: KubeObject, key: ObjectKey, supporting?: boolean): boolean {
    if (!isSupporting(key)) return !supporting;
    const { settings, coverage, isLive } = this.world;
    if (isLive ? !supporting && coverage.isSelected(key) : supporting === false) return true;
    // A built-in object takes part in an operator's lifecycle only while that operator is watched.
    const owners = ownersOf(object);
    const isOfInterest =
      !isLive || owners.length === 0 || owners.some((owner) => coverage.isSelected(owner));
    return isOfInterest && settings.profiles.adopts(object);
  }

  /** The entry of this very object. A namesake with another uid has gone. */
  private sameLife(
    key: ObjectKey,
    uid: string | undefined,
    at: Time | undefined,
  ): Entry | undefined {
    const known = this.world.index.get(key);
    if (!known || uid === undefined || known.uid === undefined || known.uid === uid) return known;
    this.remove(known, at ?? this.world.now());
    return undefined;
  }

  private setOwners(entry: Entry, object: KubeObject): void {
    const owners = ownersOf(object);
    if (owners === entry.owners || sameJson(owners, entry.owners)) return;
    if (entry.owners.length > 0) this.touchNeighbours(entry);
    this.world.index.setOwners(entry, owners);
  }

  private readState(
    entry: Entry,
    sighting: Sighting,
    isResource: boolean,
    isRepeat: boolean,
  ): void {
    const { table, siblings, agenda, controllers, isLive } = this.world;
    if (!entry.resource && !isResource) {
      if (!isRepeat) entry.state = nextSupportingState(entry.state, sighting, isLive);
      return;
    }
    if (entry.resource && isRepeat) return;

    const before = entry.resource?.state.facts;
    const resource = entry.resource ?? table.add(entry, sighting);
    if (before) revise(resource, sighting, this.world);
    else this.welcome(resource);
    resource.profile = sighting.profile;
    this.readReferences(resource, sighting);
    if (siblings.replace(before, sighting.facts)) this.touchKind(resource);
    controllers.noteResource(resource);
    agenda.touch(resource);
  }

  private welcome(resource: Resource): void {
    const { events, keepsHistory, coverage, catalogue } = this.world;
    this.hasNewcomers = true;
    const { pool } = resource.profile;
    if (pool) coverage.require(catalogue.spelled(pool.members), resource.entry.key.namespace);
    if (!keepsHistory) return;
    for (const { activity } of events.about(resource.entry))
      changeOf(resource).activity.push(activity);
  }

  private readReferences(resource: Resource, { object, profile }: Sighting): void {
    const { catalogue, table, lookups } = this.world;
    const references = findReferences(object, {
      profile,
      kind: catalogue.get(resource.entry.key),
      kinds: catalogue,
    });
    for (const target of table.setReferences(resource, references)) lookups.forget(target);
  }

  private seeEvent(key: ObjectKey, object: KubeObject): void {
    const { events, index, agenda, keepsHistory, horizon = Infinity } = this.world;
    const event = readEvent(object);
    if (!event || event.activity.firstAt > horizon) return;
    event.activity.lastAt = Math.min(event.activity.lastAt, horizon);
    this.newestTime = Math.max(this.newestTime ?? 0, event.activity.lastAt);
    events.hasSeenAny = true;
    // Most Events are about Pods, which are never resources.
    if (event.about.kind === 'Pod' || event.about.kind === 'Node') return;

    events.set(key, event);
    for (const entry of index.named(event.about.name)) {
      if (!entry.resource || !isAbout(event, entry)) continue;
      if (keepsHistory) changeOf(entry.resource).activity.push(event.activity);
      agenda.touch(entry.resource);
    }
  }

  private touchKind({ entry }: Resource): void {
    this.world.agenda.touchAll(this.world.table.byKey.valuesOf(entry.key));
  }

  private touchNamespace(namespace: string): void {
    const { table, agenda } = this.world;
    for (const resource of table.all) {
      if (resource.entry.key.namespace === namespace) agenda.touch(resource);
    }
  }
}
