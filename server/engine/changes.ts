/**
 * Each part of the engine keeps an index, and returns what changed in it. The table here is the one
 * place that says which resources such a change affects, and so which are judged again.
 */
import type { Activity } from '@/lib/model/history';
import { kindName } from '@/lib/model/kube';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { RecalledResource } from './batch';
import { isEvent } from './built-in-kinds';
import type { ObjectIndex, ObservedObject, Resource } from './objects/object-index';

/** What it takes to find the resources that depend on an object, even after it has gone. */
type Placed = Pick<ObservedObject, 'key' | 'owners' | 'podLabels' | 'release'>;

interface Details {
  /** A resource is new, or has a new revision. */
  resource: { resource: Resource };
  /** A resource was deleted, or is no longer watched. */
  removed: { resource: Resource | RecalledResource; at: Time; isUnwatched: boolean };
  /** An object has come or gone, or what others can see of it has changed. */
  object: { object: Placed };
  /** The body of a built-in object, among which controllers are found. It has none once it is gone. */
  'built-in': { key: ObjectKey; body?: KubeObject };
  /** A direct GET was answered with no object. */
  lookup: { key: ObjectKey };
  /** An Event about a resource was added, rewritten or has expired. */
  event: { resource: Resource; activity?: Activity };
  /** A Namespace began or ceased to terminate. */
  namespace: { name: string };
  /** A kind's CRD is new or has changed. */
  kind: { kind: GroupKind };
  /** A kind was listed, or can no longer be read. The end of a pending list tells only what is absent. */
  watch: { kind: GroupKind; namespace: string; endsPendingList: boolean };
  /** A line was logged about a resource. */
  log: { resource: Resource };
  /** A log shows something new about its workload, which may be a controller of these kinds. */
  'log-source': { id: string; kinds: string[] };
  /** A kind has another controller, or its controller's health or log has changed. */
  controller: { kind: GroupKind };
  /** What is normal among some siblings has changed. Durations matter only to the unready. */
  siblings: { members: Iterable<Resource>; isOnlyForUnready: boolean };
  /** A resource has gained or lost a finding that counts against those who depend on it. */
  findings: { resource: Resource };
  /** Another cluster's claim on what a resource manages has changed. */
  rivals: { resource: Resource };
  /** Everything has been listed once, so findings may now close. */
  settled: { withFindings: Resource[] };
}

export type Change<Type extends keyof Details = keyof Details> = {
  [Name in Type]: { type: Name } & Details[Name];
}[Type];

function* namersOf(key: ObjectKey, index: ObjectIndex): Generator<Resource> {
  for (const namer of index.namersOf(key)) {
    yield namer;
    // An object with no state passes its trouble on to those who use it.
    if (namer.state.facts.status.state === 'unknown') yield* index.namersOf(namer.object.key);
  }
}

function* dependantsOf(object: Placed, index: ObjectIndex): Generator<Resource> {
  const ancestors = index.ancestorsOf(object);
  for (const { resource } of ancestors) if (resource) yield resource;
  // Whoever names a workload, or a Service in front of it, also goes by the workload's pods.
  for (const one of object.key.kind === 'Pod' ? [object, ...ancestors] : [object]) {
    yield* namersOf(one.key, index);
    if (one.release) yield* index.namersOf(one.release);
    for (const service of index.servicesSelecting(one)) yield* index.namersOf(service.key);
  }
}

function* namersOfKind(
  kind: GroupKind,
  namespace: string,
  index: ObjectIndex,
): Generator<Resource> {
  for (const namer of index.namersOfKind(kind, namespace)) {
    yield namer;
    if (namer.state.facts.status.state === 'unknown') yield* index.namersOf(namer.object.key);
  }
}

function* readersOf(kind: GroupKind, namespace: string, index: ObjectIndex): Generator<Resource> {
  if (isEvent(kind)) return yield* index.resources;
  yield* namersOfKind(kind, namespace, index);
  for (const object of index.objectsOf(kind, namespace)) {
    if (object.resource) yield object.resource;
    if (object.state) yield* dependantsOf(object, index);
  }
}

const AFFECTED: {
  [Type in keyof Details]: (change: Change<Type>, index: ObjectIndex) => Iterable<Resource>;
} = {
  resource: ({ resource }) => [resource],
  removed: () => [],
  object: ({ object }, index) => dependantsOf(object, index),
  'built-in': () => [],
  lookup: ({ key }, index) => namersOf(key, index),
  event: ({ resource }) => [resource],
  namespace: ({ name }, index) => index.resourcesIn(name),
  kind: ({ kind }, index) => readersOf(kind, '', index),
  watch: ({ kind, namespace, endsPendingList }, index) =>
    (endsPendingList && !isEvent(kind) ? namersOfKind : readersOf)(kind, namespace, index),
  log: ({ resource }) => [resource],
  'log-source': () => [],
  controller: ({ kind }, index) => index.byControllerKind.get(kindName(kind)),
  siblings: ({ members, isOnlyForUnready }) =>
    [...members].filter(({ state }) => !isOnlyForUnready || state.facts.status.state !== 'ready'),
  findings: ({ resource }, index) => dependantsOf(resource.object, index),
  rivals: ({ resource }) => [resource],
  settled: ({ withFindings }) => withFindings,
};

export function affectedBy<Type extends keyof Details>(
  change: Change<Type>,
  index: ObjectIndex,
): Iterable<Resource> {
  return AFFECTED[change.type](change, index);
}
