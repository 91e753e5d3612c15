import type { Past } from '@/lib/evidence/past';
import type { JsonObject } from '@/lib/model/json';
import type { ReportedState } from '@/lib/model/verdict';
import type { RecalledResource } from '../batch';

const MEMORY_VERSION = 1;

/** The store keeps this for each resource, and hands it back after a restart. */
export function memoryOf(past: Past): JsonObject {
  return { version: MEMORY_VERSION, past: past as JsonObject };
}

/** If it changed while nobody watched, only the parts of its past that must still be true are kept. */
export function recalledPast(
  { memory, resourceVersion, verdict }: RecalledResource,
  now: { resourceVersion?: string; state: ReportedState },
  fresh: Past,
): Past {
  if (memory?.version !== MEMORY_VERSION) return fresh;
  const past = memory.past as Past;
  if (resourceVersion === now.resourceVersion) return past;
  const { state } = now;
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
