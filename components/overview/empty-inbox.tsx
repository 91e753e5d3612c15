import { CircleCheck, CircleDashed, Hourglass, Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useKinds, useSession, useSources } from '@/components/api/queries';
import { NoMatches } from '@/components/filters/no-matches';
import { buttonClass } from '@/components/ui/button';
import { EmptyState, LoadingState } from '@/components/ui/states';
import type { Filter } from '@/lib/api/queries';
import { isFiltered } from '@/lib/browse-view';
import { isUnreadable, sumTallies } from '@/lib/kind-tally';
import { COVERAGE_PATH } from '@/lib/links';
import { counted } from '@/lib/wording';

/** An empty inbox is good news only when everything could be read. */
export function EmptyInbox({ filter }: { filter: Filter }): ReactNode {
  const sources = useSources().data;
  const kinds = useKinds().data;
  const session = useSession().data;
  if (isFiltered(filter)) return <NoMatches what="problems" />;
  if (!sources || !kinds || !session) return <LoadingState />;

  const { total } = sumTallies(kinds);
  const coverage = (
    <Link href={COVERAGE_PATH} className={buttonClass()}>
      See what is covered
    </Link>
  );
  const isStale = sources.some(({ state }) => state === 'stale');
  if (isStale || session.unverified.length > 0 || kinds.some(isUnreadable)) {
    return (
      <EmptyState title="No problems in what can be read" icon={CircleDashed} action={coverage}>
        Some things cannot be read at present, so there may be problems that do not show here.
      </EmptyState>
    );
  }
  if (session.user !== null && total === 0 && sources.every(({ ready }) => ready)) {
    return (
      <EmptyState title="Nothing that you may see" icon={Lock}>
        Kubernetes lets {session.user} list none of the resources that Crosscheck has read.
      </EmptyState>
    );
  }
  if (sources.length === 0 || sources.some(({ ready }) => !ready)) {
    return (
      <EmptyState title="Nothing found so far" icon={Hourglass} colour="busy">
        Problems appear here as each kind is read.
      </EmptyState>
    );
  }
  if (total === 0) {
    return (
      <EmptyState title="No resources to check" icon={CircleDashed} action={coverage}>
        None of the selected kinds has any objects.
      </EmptyState>
    );
  }
  if (sources.every(({ state }) => state === 'capture')) {
    return (
      <EmptyState title="No problems in what was captured" icon={CircleDashed} action={coverage}>
        Among {counted(total, 'resource')}, none reports a failure or has a finding that is not
        muted. What the capture lacks could not be checked.
      </EmptyState>
    );
  }
  return (
    <EmptyState title="No problems found" icon={CircleCheck} colour="good" action={coverage}>
      Among {counted(total, 'resource')}, none reports a failure, and nothing that is not muted
      contradicts a status.
    </EmptyState>
  );
}
