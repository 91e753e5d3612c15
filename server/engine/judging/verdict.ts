import { LRUCache } from 'lru-cache';
import type { Workload } from '@/lib/controllers/workload';
import { isBuiltIn } from '@/lib/model/built-in';
import { displayName, keyText } from '@/lib/model/kube';
import { claimInFull, REPORTED_STATES } from '@/lib/model/verdict';
import type { Link, OwnedObject, Unchecked, Verdict } from '@/lib/model/verdict';
import { MOST_APPLIED } from '@/lib/references/inventory';
import { isConfiguration } from '@/lib/rules/claim';
import type { CheckedReference, Neighbour, RuleContext } from '@/lib/rules/context';
import type { Judgement } from '@/lib/rules/judge';
import { kubectl } from '@/lib/rules/kubectl';
import { EVENT } from '../built-in-kinds';
import type { Resource } from '../objects/object-index';
import { isUnreadable } from '../policy';
import { appliedWorkloads, eventNamespaceOf, OWNER_FIELD } from './context';
import type { Evidence } from './context';

export const NO_HISTORY: Unchecked = {
  what: 'flapping and undone changes',
  why: 'the capture holds no earlier revision',
};

/** Only the type of the error is named, because its message may quote an object that is not redacted. */
export function uncheckedAfter(error: unknown, what: string): Unchecked {
  const type = error instanceof Error ? error.name : 'error';
  return {
    what,
    why: `Crosscheck failed on this object with a ${type}, which is a bug in Crosscheck`,
  };
}

const OWNED_SHOWN = 12;

/** Why a reference that matters could not be checked. */
export function obstacleTo(reference: CheckedReference): string | undefined {
  if (reference.basis === 'guessed' || reference.optional) return undefined;
  if (reference.presence === 'missing') return undefined;
  return reference.presence === 'present' ? reference.keysUnchecked : reference.why;
}

function uncheckedReference(context: RuleContext, reference: CheckedReference): Unchecked[] {
  const { target, presence } = reference;
  const why = obstacleTo(reference);
  if (why === undefined) return [];
  if (presence === 'present') return [{ what: `the keys of ${displayName(target)}`, why }];
  // `describe` shows a Secret's keys, and not its values.
  const resource = context.kubectl.resourceName(target);
  const words = target.kind === 'Secret' ? ['describe', resource] : ['get', resource, '-o', 'yaml'];
  return [
    { what: displayName(target), why, command: kubectl(context, target.namespace, ...words) },
  ];
}

/** Where the capture does not show the controller, what would show it comes first. */
function collectLogs(context: RuleContext, controller: Workload | undefined): string {
  if (!controller || controller.type === 'Pod' || controller.type === 'Log') {
    const kinds = 'deployments,clusterroles,clusterrolebindings';
    return kubectl(context, '', 'get', kinds, '--all-namespaces', '-o', 'yaml');
  }
  const { type, namespace, name } = controller;
  const flags = ['--all-containers', '--prefix', '--timestamps'];
  return kubectl(context, namespace, 'logs', `${type.toLowerCase()}/${name}`, ...flags);
}

/** What could not be looked at, and why. For a capture, each comes with the command that collects it. */
function uncheckedOf(evidence: Evidence, resource: Resource, context: RuleContext): Unchecked[] {
  const { objects, controllers, policy } = evidence;
  const { key } = resource.object;
  const all = context.references.flatMap((reference) => uncheckedReference(context, reference));
  const { outlook, choice } = controllers.of(resource.controllerKind) ?? {};
  if (outlook?.logs.why) {
    const what = outlook.logs.covered ? "part of the controller's log" : 'controller logs';
    const command = outlook.logs.covered ? undefined : collectLogs(context, choice?.workloads[0]);
    all.push({ what, why: outlook.logs.why, command });
  }
  for (const kind of key.namespace ? (outlook?.ownedKinds ?? []) : []) {
    const watch = objects.watches.stateOf(kind, key.namespace);
    const what = `the ${objects.kinds.pluralOf(kind)} that it may own`;
    if (policy.isOutOfDate(watch)) all.push({ what, why: watch?.why ?? 'they cannot be listed' });
  }
  const events = objects.watches.stateOf(EVENT, eventNamespaceOf(key));
  const hasNoEvents = !policy.want && !events && !objects.events.hasSeenAny;
  if (isUnreadable(events) || hasNoEvents) {
    const why = hasNoEvents
      ? 'the capture holds no Events'
      : (events?.why ?? 'they cannot be listed');
    const command = kubectl(context, eventNamespaceOf(key), 'get', 'events', '-o', 'yaml');
    all.push({ what: 'events', why, command });
  }
  const distinct = [...new Map(all.map((item) => [item.what, item])).values()];
  const own = resource.unchecked ?? [];
  if (policy.want) return [...own, ...distinct.map(({ what, why }) => ({ what, why }))];
  return [...own, ...distinct, ...(resource.revisionCount === 1 ? [NO_HISTORY] : [])];
}

const sharedLists = new LRUCache<string, Unchecked[]>({ max: 1000 });

/** Most resources of a kind lack the same evidence, and one copy of that list serves them all. */
function shared(unchecked: Unchecked[]): Unchecked[] {
  const key = JSON.stringify(unchecked);
  if (!sharedLists.has(key)) sharedLists.set(key, unchecked);
  return sharedLists.get(key) ?? unchecked;
}

function linkTo({ objects }: Evidence, reference: CheckedReference): Link {
  const { role, field, target, presence, optional } = reference;
  const keys = presence === 'present' ? reference.missingKeys : [];
  return {
    relation: field === OWNER_FIELD ? 'owner' : role,
    field,
    target,
    presence,
    optional,
    resourceId: presence === 'present' ? objects.index.get(target)?.resource?.id : undefined,
    missingKeys: keys.length > 0 ? keys : undefined,
  };
}

/** What it has applied that is a resource here. */
function appliedBy({ objects }: Evidence, { id, inventory }: Resource): Link[] {
  const applied = { relation: 'output', presence: 'present', optional: false } as const;
  return inventory
    .flatMap((entry) =>
      objects.index
        .appliedAs(entry)
        .flatMap(({ key, resource }): Link[] =>
          resource && resource.id !== id
            ? [{ ...applied, field: entry.field, target: key, resourceId: resource.id }]
            : [],
        ),
    )
    .sort((a, b) => keyText(a.target).localeCompare(keyText(b.target)))
    .slice(0, MOST_APPLIED);
}

/** Its built-in children and, of theirs and of what it has applied, only those that are in trouble. */
function ownedBy({ neighbourhood, self }: RuleContext, applied: Neighbour[]): OwnedObject[] {
  const children = [
    ...neighbourhood
      .childrenOf(self)
      .filter(({ key, isResource }) => isBuiltIn(key) && !isResource),
    ...applied,
  ];
  const troubled = children
    .flatMap((child) => neighbourhood.childrenOf(child))
    .filter(({ state }) => state && state.facts.status.state !== 'ready');
  const rank = ({ reported }: OwnedObject): number => REPORTED_STATES.indexOf(reported);
  return [...new Set([...children, ...troubled])]
    .filter(({ key, state }) => state !== undefined || key.kind === 'Secret')
    .map(({ key, state }): OwnedObject => {
      const status = state?.facts.status;
      return {
        key,
        reported: status?.state ?? 'ready',
        says: status ? claimInFull(status.claim) : 'exists',
      };
    })
    .sort((a, b) => rank(a) - rank(b) || keyText(a.key).localeCompare(keyText(b.key)))
    .slice(0, OWNED_SHOWN);
}

export function verdictOf(
  evidence: Evidence,
  resource: Resource,
  context: RuleContext,
  { findings, pending }: Judgement,
): Verdict {
  const { state: reported, claim } = context.facts.status;
  const owned = ownedBy(context, appliedWorkloads(evidence.objects.index, resource));
  // A guess that leads nowhere is not worth showing.
  const named = context.references.filter(
    ({ basis, presence }) => basis !== 'guessed' || presence === 'present',
  );
  return {
    reported,
    claim,
    findings,
    unchecked: shared(uncheckedOf(evidence, resource, context)),
    links: [...named, ...context.owners]
      .map((reference) => linkTo(evidence, reference))
      .concat(appliedBy(evidence, resource)),
    pending: pending.length > 0 ? pending : undefined,
    owned: owned.length > 0 ? owned : undefined,
    isConfiguration: isConfiguration(context) || undefined,
  };
}
