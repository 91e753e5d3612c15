import { traceOfEvent } from '@/lib/evidence/event';
import type { Trace } from '@/lib/evidence/trace';
import type { ObjectKey } from '@/lib/model/kube';
import type { Dossier } from '@/lib/rules/dossier';
import { seesNeighbours } from './blind-spots';
import type { Resource } from './resource';
import { EVENT } from './supporting-kinds';
import type { World } from './world';

const NONE: readonly never[] = [];

const namespaceKey = (name: string): ObjectKey => ({
  group: '',
  kind: 'Namespace',
  namespace: '',
  name,
});

function tracesOf({ events }: World, { entry, profile, journal }: Resource): readonly Trace[] {
  const logged = journal?.traces ?? NONE;
  const about = events.about(entry);
  if (about.length === 0) return logged;
  // An Event written to the log is that Event again, and counts only where none can be seen.
  const own = logged.filter(({ source }) => source === 'log');
  return [...own, ...about.map((event) => traceOfEvent(event, profile))];
}

/** Events about a cluster-scoped object are kept in `default`. */
export const eventNamespaceOf = ({ entry }: Resource): string => entry.key.namespace || 'default';

/** `isSettled`: every selected kind has been listed, and so have a resource's children. */
export function dossierOf(world: World, resource: Resource, isSettled: boolean): Dossier {
  const { catalogue, lookups, index, siblings, controllers, coverage, identity, isLive } = world;
  const { entry, state, profile } = resource;
  const now = world.now();
  const { reportingSiblings, usualDuration } = siblings.of(state.facts);
  const stewardship = controllers.of(resource.controllerKind);
  return {
    now,
    isCapture: !isLive,
    self: entry,
    facts: state.facts,
    past: state.past,
    profile,
    declaresStatus: catalogue.get(entry.key)?.declaresStatus,
    reportingSiblings,
    usualDuration,
    references: resource.references.map((reference) =>
      Object.assign(lookups.lookUp(reference, now), reference),
    ),
    neighbourhood: index,
    namespaceIsTerminating: index.get(namespaceKey(entry.key.namespace))?.isTerminating ?? false,
    traces: tracesOf(world, resource),
    covered: {
      logs: stewardship?.logs.covered ?? false,
      events: !isLive || coverage.sightOf(EVENT, eventNamespaceOf(resource))?.state === 'listed',
      children: isSettled,
      neighbours: seesNeighbours(world, resource),
    },
    controller: stewardship?.view,
    rivals: resource.rivals ?? NONE,
    kubectl: { context: identity.context, resourceName: (kind) => catalogue.resourceName(kind) },
  };
}
