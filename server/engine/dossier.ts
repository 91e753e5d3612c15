import { traceOfEvent } from '@/lib/evidence/event';
import type { Trace } from '@/lib/evidence/trace';
import type { Dossier } from '@/lib/rules/dossier';
import type { Resource } from './resource';
import { EVENT, NAMESPACE } from './supporting-kinds';
import type { World } from './world';

const NONE: readonly never[] = [];

function tracesOf({ events }: World, { entry, profile, journal }: Resource): readonly Trace[] {
  const logged = journal?.traces ?? NONE;
  const about = events.about(entry);
  return about.length === 0
    ? logged
    : [...logged, ...about.map((event) => traceOfEvent(event, profile))];
}

/** Events about a cluster-scoped object are kept in `default`. */
export const eventNamespaceOf = ({ entry }: Resource): string => entry.key.namespace || 'default';

/** `isSettled`: every selected kind has been listed, and so have a resource's children. */
export function dossierOf(world: World, resource: Resource, isSettled: boolean): Dossier {
  const { catalogue, lookups, index, siblings, controllers, coverage, identity, isLive } = world;
  const { entry, state, profile } = resource;
  const now = world.now();
  const stewardship = controllers.of(resource.controllerKind);
  return {
    now,
    isCapture: !isLive,
    self: entry,
    facts: state.facts,
    past: state.past,
    profile,
    declaresStatus: catalogue.get(entry.key)?.declaresStatus,
    ...siblings.of(state.facts),
    references: resource.references.map((reference) => ({
      ...reference,
      ...lookups.lookUp(reference, now),
    })),
    neighbourhood: index,
    namespaceIsTerminating:
      index.get({ ...NAMESPACE, namespace: '', name: entry.key.namespace })?.isTerminating ?? false,
    traces: tracesOf(world, resource),
    covered: {
      logs: stewardship?.logs.covered ?? false,
      events: !isLive || coverage.sightOf(EVENT, eventNamespaceOf(resource))?.state === 'listed',
      children: isSettled,
    },
    controller: stewardship?.view,
    rivals: resource.rivals ?? NONE,
    kubectl: { context: identity.context, resourceName: (kind) => catalogue.resourceName(kind) },
  };
}
