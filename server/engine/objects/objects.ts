/**
 * The first of the engine's four parts. It redacts each object, reads it into facts, and keeps those in
 * an index in place of the body. It also knows which kinds exist and how their watches stand.
 */
import { activityOfWrite } from '@/lib/evidence/audit';
import { readEvent } from '@/lib/evidence/event';
import type { EventFacts } from '@/lib/evidence/event';
import { lastTouchedAt } from '@/lib/evidence/facts';
import { readFacts } from '@/lib/evidence/read-facts';
import { isBuiltIn, isSupporting } from '@/lib/model/built-in';
import { latest } from '@/lib/model/extremes';
import { sameJson } from '@/lib/model/json';
import type { KindInfo } from '@/lib/model/kind';
import { keyOf, keyText, kindName } from '@/lib/model/kube';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { KindCoverage, ObjectGone, ObjectSeen, WriteSeen } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { ProfileSet } from '@/lib/profiles/profile-set';
import { redactObject } from '@/lib/redaction/redact-object';
import { redactText } from '@/lib/redaction/redact-text';
import { findReferences } from '@/lib/references/find-references';
import { readInventory, releaseOf } from '@/lib/references/inventory';
import type { Reference } from '@/lib/references/reference';
import type { RecalledResource } from '../batch';
import { hasHealth, isEvent } from '../built-in-kinds';
import type { Change } from '../changes';
import { resourceId } from '../ids';
import type { Policy } from '../policy';
import { EventIndex, isAbout } from './event-index';
import { KindCatalogue } from './kind-catalogue';
import { Lookups } from './lookups';
import { ObjectIndex } from './object-index';
import type { ObservedObject, Resource } from './object-index';
import { newObject, noteLoss, outwardFace, ownersOf, refresh } from './observed-object';
import { firstRevision, firstState, newResource, nextState, revise, timeOf } from './revisions';
import type { Reading } from './revisions';
import { WatchStates } from './watch-states';

export interface ObjectsOptions {
  source: string;
  now: () => Time;
  policy: Policy;
  profiles: ProfileSet;
  horizon: Time;
  keepsHistory: boolean;
  recalled: RecalledResource[];
}

/** Enough to show writers who take turns, or a refusal that goes on. */
const KEPT_WRITES = 200;

export class Objects {
  readonly index = new ObjectIndex();
  readonly kinds = new KindCatalogue();
  readonly watches = new WatchStates();
  readonly events = new EventIndex();
  readonly lookups: Lookups;
  /** The newest time in any object or Event. */
  newestTime: Time | undefined;
  /** What was stored before a restart, and has not been seen again. */
  private readonly awaited: Map<string, RecalledResource>;

  constructor(private readonly options: ObjectsOptions) {
    this.lookups = new Lookups(this.index, this.watches, this.kinds, options.policy);
    this.awaited = new Map(options.recalled.map((one) => [keyText(one.key), one]));
  }

  learnKind(kind: KindInfo): Change[] {
    const isNew = this.kinds.add(kind);
    // Bodies are not kept, so those that may name the new kind have to be read again.
    for (const namer of isNew ? this.kinds.thatAskedFor(kind) : []) {
      for (const { key } of this.index.objectsOf(namer)) this.lookups.get(key, this.options.now());
    }
    return [{ type: 'kind', kind }];
  }

  see(seen: ObjectSeen): Change[] {
    const body = redactObject(seen.object);
    const key = keyOf(body);
    if (isEvent(key)) return this.seeEvent(key, body);
    // The store's history of it cannot be added to at its start.
    if (seen.audit && this.awaited.has(keyText(key))) return [];
    const isResource = !seen.unselected && this.isResource(body, key, seen.supporting);
    const reading = this.read(body, seen, isResource);
    if (reading && this.isPastHorizon(reading)) return [];

    const changes = this.endNamesake(key, body, reading);
    const known = this.index.get(key);
    const object = known ?? newObject(body, reading?.facts.key ?? key);
    const [before, face] = known ? [{ ...known }, outwardFace(known)] : [];
    const { resourceVersion } = body.metadata;
    const isRepeat = resourceVersion !== undefined && known?.resourceVersion === resourceVersion;
    if (!known) this.index.add(object);
    refresh(object, body);
    const owners = ownersOf(body, this.kinds);
    if (!sameJson(owners, object.owners)) this.index.setOwners(object, owners);
    const release = reading && releaseOf(body, this.options.profiles);
    if (!sameJson(release, object.release)) this.index.setRelease(object, release);
    this.lookups.forget(key);
    if (!seen.savedSingly) this.lookups.noteListed(key);

    if (isBuiltIn(key)) changes.push({ type: 'built-in', key, body });
    if (reading && (isResource || object.resource)) {
      changes.push(...this.seeResource(object, reading, isRepeat));
      if (object.resource) object.resource.unchecked = seen.unchecked;
    } else if (reading && !isRepeat) {
      object.state = object.state ? nextState(object.state, reading) : firstState(reading);
    }
    if (key.kind === 'Namespace' && object.isTerminating !== (before?.isTerminating ?? false)) {
      changes.push({ type: 'namespace', name: key.name });
    }
    if (before && sameJson(face, outwardFace(object))) return changes;
    // Its former owners, and the Services that used to select it, are affected too.
    const hasMoved =
      before &&
      (before.owners !== object.owners ||
        before.release !== object.release ||
        before.podLabels !== undefined);
    if (hasMoved) changes.push({ type: 'object', object: before });
    return [...changes, { type: 'object', object }];
  }

  noteWrite({ type, key, refusal, ...rest }: WriteSeen): Change[] {
    const { horizon, keepsHistory } = this.options;
    const resource = this.index.get(key)?.resource;
    if (!resource || rest.at > horizon) return [];
    const message = refusal?.message && redactText(refusal.message);
    const write = { ...rest, refusal: refusal && { code: refusal.code, message } };
    if ((resource.writes ??= []).push(write) > KEPT_WRITES) resource.writes.shift();
    return [
      { type: 'event', resource, activity: keepsHistory ? activityOfWrite(write) : undefined },
    ];
  }

  lose({ key, uid, at }: ObjectGone): Change[] {
    if (at > this.options.horizon) return [];
    if (isEvent(key)) {
      const event = this.events.delete(key);
      const subjects = event ? this.subjectsOf(event) : [];
      return subjects.flatMap(({ resource }) => (resource ? [{ type: 'event', resource }] : []));
    }
    const object = this.index.get(key);
    if (object && uid !== undefined && object.uid !== undefined && object.uid !== uid) return [];
    const changes = object
      ? [...noteLoss(object, this.index, at), ...this.remove(object, at, false)]
      : [];
    if (object && this.index.namersOf(key).size > 0) this.lookups.sawGo(key, at);
    if (uid === undefined) this.lookups.confirmAbsence(key);
    return [...changes, { type: 'lookup', key }];
  }

  cover(coverage: KindCoverage): Change[] {
    const { group, kind: name, state, selected, namespace, at } = coverage;
    const kind = { group, kind: name };
    const isWatched = this.options.policy.want !== undefined;
    const wasSelected = this.watches.isSelected(kind);
    const before = [this.watches.overall(kind), this.watches.stateOf(kind, namespace)];
    const endsPendingList = state === 'listed' && before.every((one) => one?.state === 'pending');
    this.watches.record(coverage, isWatched);
    const changes: Change[] = [{ type: 'watch', kind, namespace, endsPendingList }];
    if (isWatched && wasSelected && (state === 'dropped' || !selected)) {
      const resources = [...this.index.objectsOf(kind, namespace)].filter((one) => one.resource);
      changes.push(...resources.flatMap((object) => this.remove(object, at, true)));
      if (!selected) this.watches.forgetDropped(kind);
    }
    if (state !== 'listed' || !selected) return changes;
    const isHere = (key: ObjectKey): boolean =>
      kindName(key) === kindName(kind) && (namespace === '' || key.namespace === namespace);
    return [...changes, ...this.dismissAwaited(isHere, at)];
  }

  /** Forgets the objects of a watch that was released. */
  release(kind: GroupKind, namespace: string, stillWanted: ReadonlySet<string>): Change[] {
    this.watches.release(kind, namespace, stillWanted);
    const places =
      namespace === '' || stillWanted.size === 0 ? this.index.namespacesOf(kind) : [namespace];
    return places
      .filter((place) => !this.watches.stateOf(kind, place))
      .flatMap((place) => [...this.index.objectsOf(kind, place)])
      .flatMap((object) => this.remove(object, this.options.now(), true));
  }

  /** Gives up on the stored resources that `isGone` picks out, and that have not been seen again. */
  dismissAwaited(isGone: (key: ObjectKey) => boolean, at: Time): Change[] {
    const gone = [...this.awaited.values()].filter(({ key }) => isGone(key));
    return gone.map((resource) => {
      const { key } = resource;
      this.awaited.delete(keyText(key));
      // Only a list of its kind and namespace, which it is not in, shows that it was deleted.
      const watch = this.watches.stateOf(key, key.namespace);
      const wasListed = watch?.state === 'listed' && (watch.selected || isBuiltIn(key));
      return { type: 'removed', resource, at, isUnwatched: !wasListed || !!this.index.get(key) };
    });
  }

  setImplied(resource: Resource, implied: readonly Reference[]): void {
    if (!sameJson(implied, resource.implied))
      this.setTargets(resource, resource.references, implied);
  }

  private setTargets(
    resource: Resource,
    references: readonly Reference[],
    implied: readonly Reference[],
    inventory = resource.inventory,
  ): void {
    for (const key of this.index.setTargets(resource, { references, implied, inventory }))
      this.lookups.forget(key);
  }

  private isResource(body: KubeObject, key: ObjectKey, supporting: boolean | undefined): boolean {
    const { policy, profiles } = this.options;
    if (!isSupporting(key)) return !supporting;
    if (policy.selectsBuiltIn(supporting, this.watches.isSelected(key))) return true;
    if (!profiles.adopts(body)) return false;
    // A built-in object takes part in an operator's lifecycle only while that operator is watched.
    const owners = ownersOf(body, this.kinds);
    return (
      !policy.want || owners.length === 0 || owners.some((one) => this.watches.isSelected(one))
    );
  }

  private read(
    body: KubeObject,
    { at: watchedAt, audit, isLast }: ObjectSeen,
    isResource: boolean,
  ): Reading | undefined {
    const { profiles, policy } = this.options;
    if (!isResource && !hasHealth(keyOf(body)) && !profiles.adopts(body)) return undefined;
    const profile = profiles.for(body);
    const facts = readFacts(body, profile);
    this.newestTime = latest([this.newestTime, watchedAt ?? lastTouchedAt(facts)]);
    return { body, facts, profile, watchedAt, audit, isLast, listedAt: policy.listedAt() };
  }

  /** A capture has no earlier body of an object that merely changed later, so its first one stands. */
  private isPastHorizon(reading: Reading): boolean {
    const { horizon } = this.options;
    const { key, createdAt = 0 } = reading.facts;
    return timeOf(reading) > horizon && (this.index.get(key) !== undefined || createdAt > horizon);
  }

  /** An object with the same name and another uid has gone, by the time that this one was made. */
  private endNamesake(key: ObjectKey, { metadata }: KubeObject, reading?: Reading): Change[] {
    const known = this.index.get(key);
    if (!known?.uid || !metadata.uid || known.uid === metadata.uid) return [];
    const madeAt = reading?.watchedAt ?? reading?.facts.createdAt ?? this.options.now();
    return this.remove(known, Math.max(madeAt, known.resource?.revisedAt ?? 0), false);
  }

  private seeResource(object: ObservedObject, reading: Reading, isRepeat: boolean): Change[] {
    const { keepsHistory, now } = this.options;
    const changes: Change[] = [];
    const known = object.resource;
    const resource = known ?? this.addResource(object, reading, changes);
    if (known && !isRepeat) {
      const revision = revise(known, reading, now());
      if (keepsHistory) known.unsent = [...known.unsent, revision];
    }
    resource.profile = reading.profile;
    const references = this.readReferences(reading);
    const inventory = readInventory(reading.body, reading.profile);
    const isSame =
      sameJson(references, resource.references) && sameJson(inventory, resource.inventory);
    if (!isSame) this.setTargets(resource, references, resource.implied, inventory);
    return [...changes, { type: 'resource', resource }];
  }

  private addResource(object: ObservedObject, reading: Reading, changes: Change[]): Resource {
    const { source, keepsHistory, now } = this.options;
    const { key, uid, owners, createdAt = now() } = object;
    const id = resourceId(source, key, uid);
    const stored = this.awaited.get(keyText(key));
    this.awaited.delete(keyText(key));
    const recalled = stored?.id === id ? stored : undefined;
    if (stored && !recalled) {
      changes.push({ type: 'removed', resource: stored, at: createdAt, isUnwatched: false });
    }
    const { group, kind } = (isBuiltIn(key) ? owners[0] : undefined) ?? key;
    const controllerKind = this.kinds.get({ group, kind }) ?? { group, kind };
    const resource = newResource({ id, object, controllerKind, recalled }, reading);
    object.state = resource.state;
    this.index.addResource(resource, kindName(resource.controllerKind));
    if (!keepsHistory) return resource;
    resource.unsent = firstRevision(resource, reading);
    for (const { activity } of this.events.allAbout(object)) {
      changes.push({ type: 'event', resource, activity });
    }
    return resource;
  }

  private readReferences({ body, facts: { key }, profile }: Reading): Reference[] {
    const kind = this.kinds.get(key);
    return findReferences(body, { profile, kind, kinds: this.kinds.askedBy(kind) });
  }

  private remove(object: ObservedObject, at: Time, isUnwatched: boolean): Change[] {
    const { key, resource } = object;
    const changes: Change[] = [{ type: 'object', object: { ...object } }];
    if (resource) {
      this.setTargets(resource, [], [], []);
      this.index.removeResource(resource, kindName(resource.controllerKind));
      changes.push({ type: 'removed', resource, at, isUnwatched });
    }
    this.index.remove(object);
    if (isBuiltIn(key)) changes.push({ type: 'built-in', key });
    const wasTerminating = key.kind === 'Namespace' && object.isTerminating;
    return wasTerminating ? [...changes, { type: 'namespace', name: key.name }] : changes;
  }

  /** An Event may give its subject's kind with no group, which can then be one of several. */
  private subjectsOf({ about }: EventFacts): ObservedObject[] {
    const kinds = this.kinds.named(about.kind);
    return kinds.flatMap(({ group, kind }) => this.index.get({ ...about, group, kind }) ?? []);
  }

  private seeEvent(key: ObjectKey, body: KubeObject): Change[] {
    const { horizon, keepsHistory } = this.options;
    const event = readEvent(body);
    if (!event || event.activity.firstAt > horizon) return [];
    const { about, activity } = event;
    activity.lastAt = Math.min(activity.lastAt, horizon);
    this.newestTime = latest([this.newestTime, activity.lastAt]);
    this.events.hasSeenAny = true;
    // Most Events are about Pods and Nodes, which are never resources.
    if (!about.group && (about.kind === 'Pod' || about.kind === 'Node')) return [];
    // Some recorders give their own namespace for a cluster-scoped object.
    if (this.kinds.isClusterScoped(about)) about.namespace = '';

    this.events.set(key, event);
    return this.subjectsOf(event).flatMap((object): Change[] => {
      const { resource } = object;
      if (!resource || !isAbout(event, object)) return [];
      return [{ type: 'event', resource, activity: keepsHistory ? activity : undefined }];
    });
  }
}
