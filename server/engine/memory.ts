import type { Past } from '@/lib/evidence/past';
import type { JsonObject } from '@/lib/model/json';
import type { RecalledResource } from './batch';
import type { Sighting } from './sighting';

const MEMORY_VERSION = 1;

/** What the store keeps for us of a resource, to be recalled after a restart. */
export function memoryOf(past: Past): JsonObject {
  return { version: MEMORY_VERSION, past: past as JsonObject };
}

/** What happened while nobody watched is not known, so only what cannot have lapsed is kept. */
export function recalledPast(
  { memory, resourceVersion, verdict }: RecalledResource,
  sighting: Sighting,
  fresh: Past,
): Past {
  if (memory?.version !== MEMORY_VERSION) return fresh;
  const past = memory.past as Past;
  if (resourceVersion === sighting.object.metadata.resourceVersion) return past;
  const { state } = sighting.facts.status;
  const { edits, reversals, lapses, resumption, stateSince, sinceIsBound, statusLostAt } = past;
  const sameState =
    state === verdict.reported && fresh.sinceIsBound
      ? { stateSince, sinceIsBound, statusLostAt }
      : {};
  return {
    ...fresh,
    ...sameState,
    edits,
    reversals,
    lapses,
    resumption: state === 'suspended' ? undefined : resumption,
  };
}
