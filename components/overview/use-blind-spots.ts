import { useControllers, useKinds } from '@/components/api/queries';
import type { Filter } from '@/lib/api/queries';
import { namesByNeed, withForbiddenLogs } from '@/lib/dashboard/blind-spots';
import { belongsInView } from '@/lib/dashboard/browse-view';
import { isUnreadable } from '@/lib/dashboard/kind-tally';

/** The names of what cannot be read in the clusters that a filter asks about. */
export function useBlindSpots(filter: Filter): string[] {
  const kinds = (useKinds().data ?? []).filter((kind) => belongsInView(kind, filter));
  const controllers = (useControllers().data ?? []).filter((controller) =>
    belongsInView(controller, filter),
  );
  const logs = withForbiddenLogs(controllers).length > 0 ? ['controllers’ logs'] : [];
  return [...logs, ...namesByNeed(kinds.filter(isUnreadable))];
}
