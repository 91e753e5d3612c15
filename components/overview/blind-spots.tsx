import { EyeOff } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useControllers, useKinds } from '@/components/api/queries';
import type { Filter } from '@/lib/api/queries';
import { namesByNeed, withForbiddenLogs } from '@/lib/dashboard/blind-spots';
import { belongsInView } from '@/lib/dashboard/browse-view';
import { isUnreadable } from '@/lib/dashboard/kind-tally';
import { COVERAGE_PATH } from '@/lib/dashboard/links';
import { listed } from '@/lib/text/wording';

/** The names of what cannot be read in the clusters that a filter asks about. */
export function useBlindSpots(filter: Filter): string[] {
  const kinds = (useKinds().data ?? []).filter((kind) => belongsInView(kind, filter));
  const controllers = (useControllers().data ?? []).filter((controller) =>
    belongsInView(controller, filter),
  );
  const logs = withForbiddenLogs(controllers).length > 0 ? ['controllers’ logs'] : [];
  return [...logs, ...namesByNeed(kinds.filter(isUnreadable))];
}

/** Warns that the list of problems may be incomplete, because some evidence cannot be read. */
export function BlindSpots({ filter }: { filter: Filter }): ReactNode {
  const names = useBlindSpots(filter);
  if (names.length === 0) return null;
  return (
    <p className="flex gap-2 border-b bg-warn-soft px-4 py-2 wrap-anywhere">
      <EyeOff aria-hidden className="mt-[3px] size-3.5 shrink-0 text-warn" />
      <span className="text-muted">
        <strong className="mr-1 font-semibold text-warn">Not all is checked.</strong> Crosscheck
        cannot read {listed(names)}.{' '}
        <Link href={COVERAGE_PATH} className="link">
          See why
        </Link>
      </span>
    </p>
  );
}
