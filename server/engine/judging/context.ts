import { standingRefusals } from '@/lib/evidence/audit';
import { seriesOfEvent } from '@/lib/evidence/event';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { referenceTrait } from '@/lib/evidence/siblings';
import type { SiblingNorms } from '@/lib/evidence/siblings';
import { isBuiltIn } from '@/lib/model/built-in';
import { keyText } from '@/lib/model/kube';
import type { ObjectKey } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { Finding } from '@/lib/model/verdict';
import type { Reference } from '@/lib/references/reference';
import type { CheckedReference, ObjectState, Rival, RuleContext } from '@/lib/rules/context';
import { EVENT, NAMESPACE, POD, SECRET } from '../built-in-kinds';
import type { Controllers } from '../controllers/controllers';
import type { Logs } from '../logs/logs';
import type { LookupResult } from '../objects/lookups';
import type { ObjectIndex, ObservedObject, Resource } from '../objects/object-index';
import type { Objects } from '../objects/objects';
import type { Policy } from '../policy';
import type { Watch } from '../wanted-watches';

/** All that a context is built from. Nothing in it is changed by that. */
export interface Evidence {
  now: () => Time;
  policy: Policy;
  kubeContext?: string;
  isUndated?: boolean;
  objects: Pick<Objects, 'index' | 'kinds' | 'watches' | 'events' | 'lookups'>;
  logs: Pick<Logs, 'seriesAbout'>;
  controllers: Pick<Controllers, 'of' | 'controls'>;
  normsFor(resource: Resource): SiblingNorms;
  findingsOf(resource: Resource): readonly Finding[];
  rivalsOf(resource: Resource): readonly Rival[];
}

export const OWNER_FIELD = 'metadata.ownerReferences';

/** There are too many of these to watch for the sake of a guess or an owner. */
const NUMEROUS = ['Pod', 'Node', 'ReplicaSet'];

function impliedBy(field: string, target: ObjectKey, role: Reference['role']): Reference {
  const basis = field === OWNER_FIELD ? 'declared' : 'learned';
  return { field, target, role, optional: false, keys: [], basis };
}

/** The entries of its inventory that have gone. If most have, they were never meant to be here. */
function lostEntries(objects: Evidence['objects'], { inventory }: Resource): Reference[] {
  const absent = inventory.filter(({ target }) => !objects.index.get(target));
  const lost = absent
    .filter(({ isHere }) => isHere)
    .map(({ field, target }) => impliedBy(field, target, 'output'))
    .filter((reference) => {
      const { presence, needsGet } = objects.lookups.lookUp(reference);
      return presence === 'missing' || needsGet;
    });
  return lost.length <= inventory.length - absent.length ? lost : [];
}

/** What a resource depends on, although none of its fields names it. */
export function impliedReferences(
  { objects, normsFor }: Evidence,
  resource: Resource,
): Reference[] {
  const { index, kinds } = objects;
  const { object, state } = resource;
  const { facts, past } = state;
  // A guess that leads nowhere proves nothing, so it does not stand in for what can be learned.
  const references = resource.references.filter(
    ({ basis, target }) => basis !== 'guessed' || index.get(target) !== undefined,
  );
  const { namespace, name, group } = object.key;
  const keyFor = (kind: { group: string; kind: string }, named: string): ObjectKey => ({
    group: kind.group,
    kind: kind.kind,
    namespace: kinds.get(kind)?.namespaced === false ? '' : namespace,
    name: named,
  });
  const implied = resource.inventory.length > 0 ? lostEntries(objects, resource) : [];
  if (past.lostOutput)
    implied.push(impliedBy('an object that it owned', past.lostOutput.key, 'output'));

  for (const { field, name: made } of facts.madeSecrets) {
    implied.push(impliedBy(field, keyFor(SECRET, made), 'output'));
  }
  for (const usual of normsFor(resource).usualOutputs.get(facts.outline) ?? []) {
    // One workload may stand in for another, as where a mode picks a DaemonSet or a Deployment.
    const isAlike = (key: ObjectKey): boolean =>
      key.group === usual.group && (key.group !== '' || key.kind === usual.kind);
    const hasOne =
      references.some(({ role, target }) => role === 'output' && isAlike(target)) ||
      index.childrenOf(object).some(({ key }) => isAlike(key));
    const target = keyFor(usual, name + usual.suffix);
    if (!hasOne) implied.push(impliedBy('what others of its kind own', target, 'output'));
  }

  const blamed = facts.blame?.object;
  const blamedKind = blamed?.kind ? kinds.mentioned(blamed.kind, group) : undefined;
  // A message gives no namespace, so a field that names the same object knows better where it is.
  const isNamed = references.some(
    ({ target }) => target.kind === blamedKind?.kind && target.name === blamed?.name,
  );
  if (blamed && blamedKind && !isNamed && !NUMEROUS.includes(blamedKind.kind)) {
    const role = facts.blame?.fault === 'in-the-way' ? 'output' : 'input';
    implied.push(impliedBy('its status message', keyFor(blamedKind, blamed.name), role));
  }
  const named = new Set(implied.length > 0 ? references.map(({ target }) => keyText(target)) : []);
  return [
    ...implied.filter(({ target }) => !named.has(keyText(target)) && named.add(keyText(target))),
    ...object.owners
      .filter(({ isLabelled }) => !isLabelled)
      .map((owner) => impliedBy(OWNER_FIELD, keyFor(owner, owner.name), 'input')),
  ];
}

/** The built-in objects that it has applied, and that are not ready. They matter only while it is not. */
export function appliedWorkloads(
  index: ObjectIndex,
  { inventory, state }: Resource,
): ObservedObject[] {
  if (state.facts.status.state === 'ready') return [];
  return inventory
    .flatMap((entry) => index.appliedAs(entry))
    .filter(
      (one) =>
        isBuiltIn(one.key) &&
        !one.isResource &&
        (one.state?.facts.status.state ?? 'ready') !== 'ready',
    );
}

/** The watches that it takes to judge a resource. */
export function watchesFor({ objects, controllers }: Evidence, resource: Resource): Watch[] {
  const { object, references, implied, profile, controllerKind } = resource;
  const { namespace } = object.key;
  const targets = [...references, ...implied].filter(({ optional, basis, field, target }) => {
    if (basis === 'declared' && field !== OWNER_FIELD) return !optional;
    return !optional && !NUMEROUS.includes(target.kind) && objects.kinds.get(target) !== undefined;
  });
  // Only its pods can tell why a workload is not ready, and since when.
  const neighbours = [
    ...objects.index.childrenOf(object),
    ...references.flatMap(({ target }) => objects.index.get(target) ?? []),
    ...appliedWorkloads(objects.index, resource),
  ];
  const unready = neighbours.filter(
    ({ key, state }) =>
      isBuiltIn(key) && state && state.facts.status.state !== 'ready' && key.kind !== POD.kind,
  );
  const owned = namespace ? (controllers.of(controllerKind)?.outlook.ownedKinds ?? []) : [];
  const members = profile.pool ? [objects.kinds.spelled(profile.pool.members)] : [];
  return [
    ...targets.map(({ target }) => target),
    ...unready.map(({ key }) => ({ namespace: key.namespace, ...POD })),
    ...[...owned, ...members].map(({ group, kind }) => ({ group, kind, namespace })),
  ];
}

/** A kind whose resources finish is meant to end, so one that is still running is not yet ready. */
export function asSiblingsShow(state: ObjectState, siblings: SiblingNorms): ObjectState {
  const { facts, past } = state;
  if (!siblings.areRuns || !facts.status.isReadyAsRunning || facts.status.state !== 'ready')
    return state;
  const grounds = { basis: 'learned' as const, on: 'others of its kind, which come to an end' };
  const claim = { ...facts.status.claim, grounds };
  const status = {
    ...facts.status,
    state: 'progressing' as const,
    running: true,
    idle: true,
    claim,
  };
  return { facts: { ...facts, status }, past };
}

export type LookedUpReference = Reference & LookupResult;

function check(evidence: Evidence, resource: Resource, written: Reference): LookedUpReference {
  const { lookups } = evidence.objects;
  const isLearned =
    written.basis === 'guessed' &&
    (evidence.normsFor(resource).resolvingFields.has(referenceTrait(written)) ||
      lookups.wasSeenToGo(written.target));
  const reference: Reference = isLearned ? { ...written, basis: 'learned' } : written;
  const result = Object.assign(lookups.lookUp(reference), reference);
  const { lostOutput } = resource.state.past;
  const wasLost = lostOutput && keyText(lostOutput.key) === keyText(written.target);
  return result.presence === 'missing' && wasLost ? { ...result, goneAt: lostOutput.at } : result;
}

function ownersOf(evidence: Evidence, resource: Resource): LookedUpReference[] {
  const { object, implied } = resource;
  return implied
    .filter(({ field }) => field === OWNER_FIELD)
    .map((reference, position) => {
      const owner = object.owners[position];
      const found = owner && evidence.objects.index.ownerOf(object, owner);
      if (found)
        return { presence: 'present', found, missingKeys: [], ...reference, target: found.key };
      const result = check(evidence, resource, reference);
      // What has the owner's name is a successor, with another uid.
      if (result.presence !== 'present') return result;
      return { presence: 'missing', goneAt: result.found.createdAt, ...reference };
    });
}

function messagesOf({ objects, logs, controllers }: Evidence, resource: Resource): MessageSeries[] {
  const { object, profile } = resource;
  const logged = logs.seriesAbout(resource, (source) => controllers.controls(source, resource));
  const events = objects.events.recentAbout(object);
  if (events.length === 0) return logged;
  // An Event that was written to the log is that Event again, and counts only where none can be seen.
  return [
    ...logged.filter(({ source }) => source === 'log'),
    ...events.map((event) => seriesOfEvent(event, object.key, profile)),
  ];
}

/** Whether the statuses of what it names and owns have stopped being kept current. */
function hasStaleNeighbour(
  { objects, policy }: Evidence,
  { object }: Resource,
  named: CheckedReference[],
): boolean {
  const { index, watches } = objects;
  const children = index.childrenOf(object);
  return [
    ...named.flatMap(({ target }) => index.get(target) ?? []),
    ...children,
    ...children.flatMap((child) => index.childrenOf(child)),
  ].some(({ key, state }) => state && policy.isOutOfDate(watches.stateOf(key, key.namespace)));
}

/** Events about a cluster-scoped object are kept in `default`. */
export const eventNamespaceOf = (key: ObjectKey): string => key.namespace || 'default';

export interface LookedUpContext extends RuleContext {
  references: LookedUpReference[];
  owners: LookedUpReference[];
}

export function contextOf(evidence: Evidence, resource: Resource): LookedUpContext {
  const { objects, controllers, policy, normsFor, findingsOf } = evidence;
  const { index, kinds, watches } = objects;
  const { object, profile, writes = [] } = resource;
  const { key } = object;
  const siblings = normsFor(resource);
  const { facts, past } = asSiblingsShow(resource.state, siblings);
  const outlook = controllers.of(resource.controllerKind)?.outlook;
  const referencesOf = (one: Resource): LookedUpReference[] =>
    [...one.references, ...one.implied]
      .filter(({ field }) => field !== OWNER_FIELD)
      .map((reference) => check(evidence, one, reference));
  const references = referencesOf(resource);
  const messages = messagesOf(evidence, resource);
  const isCatchingUp =
    outlook?.logs.isCatchingUp && messages.some(({ source }) => source === 'log');
  const namespace = index.get({ namespace: '', name: key.namespace, ...NAMESPACE });
  return {
    facts,
    past,
    now: evidence.now(),
    isUndated: evidence.isUndated ?? false,
    absence: policy.absence,
    self: object,
    profile,
    crd: kinds.get(key) ?? {},
    isStatusLeftOut: resource.unchecked?.some(({ what }) => what === 'status') ?? false,
    siblings,
    references,
    owners: ownersOf(evidence, resource),
    neighbourhood: {
      childrenOf: (owner) => index.childrenOf(owner),
      ancestorsOf: (child) => index.ancestorsOf(index.get(child.key) ?? object),
      backendsOf: (service) => index.backendsOf(service),
      referencesOf: (other) => [index.get(other.key)?.resource ?? []].flat().flatMap(referencesOf),
      findingsOf: (other) => [index.get(other.key)?.resource ?? []].flat().flatMap(findingsOf),
    },
    namespaceIsTerminating: namespace?.isTerminating ?? false,
    messages,
    writes,
    refusals: standingRefusals(writes, resource.state.facts),
    covered: {
      logs: outlook?.logs.covered ?? false,
      events: policy.isCurrent(watches.stateOf(EVENT, eventNamespaceOf(key))),
    },
    controller: outlook?.view,
    rivals: evidence.rivalsOf(resource),
    open: findingsOf(resource),
    unsteady: {
      logs: isCatchingUp ? "Its controller's log is still being read." : undefined,
      neighbours: hasStaleNeighbour(evidence, resource, references)
        ? 'Something that it names or owns cannot be read at present.'
        : undefined,
    },
    kubectl: {
      getWhole: resource.unchecked?.find(({ command }) => command)?.command,
      context: evidence.kubeContext,
      resourceName: (kind) => kinds.resourceName(kind),
    },
  };
}
