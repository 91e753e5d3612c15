import type { Workload } from '@/lib/controllers/workload';
import { displayName } from '@/lib/model/kube';
import { trimmed } from '@/lib/model/trimmed';
import type { Unchecked } from '@/lib/model/verdict';
import type { CheckedReference, Dossier } from '@/lib/rules/dossier';
import { kubectl } from '@/lib/rules/kubectl';
import { isBarred } from './coverage';
import { eventNamespaceOf } from './dossier';
import type { Resource } from './resource';
import { EVENT } from './supporting-kinds';
import type { World } from './world';

export const NO_HISTORY: Unchecked = {
  what: 'flapping and undone changes',
  why: 'the capture holds no earlier revision',
};

function ofReference(dossier: Dossier, reference: CheckedReference): Unchecked | undefined {
  const { target, certain, optional } = reference;
  if (!certain || optional) return undefined;
  if (reference.presence === 'present' && reference.keysUnchecked) {
    return { what: `the keys of ${displayName(target)}`, why: reference.keysUnchecked };
  }
  if (reference.presence !== 'unchecked') return undefined;
  // `describe` shows a Secret's keys, and not its values.
  const resource = dossier.kubectl.resourceName(target);
  const words = target.kind === 'Secret' ? ['describe', resource] : ['get', resource, '-o', 'yaml'];
  const command = dossier.isCapture ? kubectl(dossier, target.namespace, ...words) : undefined;
  return { what: displayName(target), why: reference.why, command };
}

/** Where the capture does not show the controller, what would show it comes first. */
function collectLogs(dossier: Dossier, controller: Workload | undefined): string {
  if (!controller || controller.type === 'Pod' || controller.type === 'Log') {
    const kinds = 'deployments,clusterroles,clusterrolebindings';
    return kubectl(dossier, '', 'get', kinds, '--all-namespaces', '-o', 'yaml');
  }
  const { type, namespace, name } = controller;
  const flags = ['--all-containers', '--prefix', '--timestamps'];
  return kubectl(dossier, namespace, 'logs', `${type.toLowerCase()}/${name}`, ...flags);
}

function whyNoEvents({ coverage, events, isLive }: World, resource: Resource): string | undefined {
  const sight = coverage.sightOf(EVENT, eventNamespaceOf(resource));
  if (isBarred(sight)) return sight?.why ?? 'they cannot be listed';
  return isLive || sight || events.hasSeenAny ? undefined : 'the capture holds no Events';
}

/** What could not be looked at, and why. */
export function uncheckedOf(world: World, resource: Resource, dossier: Dossier): Unchecked[] {
  const unchecked: Unchecked[] = [];
  for (const reference of dossier.references) {
    const item = ofReference(dossier, reference);
    if (item && !unchecked.some(({ what }) => what === item.what)) unchecked.push(item);
  }
  const { logs, choice } = world.controllers.of(resource.controllerKind) ?? {};
  if (logs?.why) {
    const command = world.isLive ? undefined : collectLogs(dossier, choice?.workloads[0]);
    unchecked.push({ what: 'controller logs', why: logs.why, command });
  }
  const events = whyNoEvents(world, resource);
  if (events) {
    const words = ['get', 'events', '-o', 'yaml'];
    const command = world.isLive
      ? undefined
      : kubectl(dossier, eventNamespaceOf(resource), ...words);
    unchecked.push({ what: 'events', why: events, command });
  }
  if (!world.isLive && resource.revisions === 1) unchecked.push(NO_HISTORY);
  return trimmed(unchecked);
}
