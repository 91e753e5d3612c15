import { CircleCheck, CircleDashed, Hourglass, Lock } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import {
  useKinds,
  useOnlyRetired,
  useResources,
  useSession,
  useSources,
} from '@/components/api/queries';
import { NoMatches } from '@/components/filters/filter-bar';
import { buttonClass } from '@/components/ui/button';
import { EmptyState, LoadingState } from '@/components/ui/states';
import type { Filter } from '@/lib/api/queries';
import { belongsInView, isFiltered, isInView } from '@/lib/dashboard/browse-view';
import { sumTallies } from '@/lib/dashboard/kind-tally';
import { COVERAGE_PATH, resourcesPath } from '@/lib/dashboard/links';
import { counted, listed } from '@/lib/text/wording';
import { BlindSpots, useBlindSpots } from './blind-spots';

/** Someone who searches for a name may want a healthy resource, so this links to the matching ones. */
function NoProblemMatches({ filter }: { filter: Filter }): ReactNode {
  const total = useResources({ ...filter, limit: 1 }).data?.total ?? 0;
  return (
    <>
      <BlindSpots filter={filter} />
      <NoMatches what="problems">
        {total > 0 && (
          <Link href={resourcesPath(filter)} className="link">
            List the {counted(total, 'matching resource')}
          </Link>
        )}
      </NoMatches>
    </>
  );
}

/** An empty inbox is good news only when everything could be read. */
export function EmptyInbox({ filter }: { filter: Filter }): ReactNode {
  const sources = useSources().data?.filter((source) => isInView(source, filter));
  const kinds = useKinds().data?.filter((kind) => belongsInView(kind, filter));
  const session = useSession().data;
  const blindSpots = useBlindSpots(filter);
  const retired = useOnlyRetired();
  if (!sources || !kinds || !session) return <LoadingState />;

  // Choosing one cluster or upload is not a search, so it gets the same messages as no filter.
  const isNarrowed = isFiltered({ ...filter, cluster: undefined, source: undefined });
  if (isNarrowed || (isFiltered(filter) && sources.length === 0))
    return <NoProblemMatches filter={filter} />;

  if (sources.length === 0 && retired.length > 0) {
    return (
      <EmptyState title="No cluster is being read" icon={CircleDashed}>
        The history of {listed(retired)} is kept.{' '}
        <Link href={resourcesPath({ deleted: true })} className="link">
          List the resources as they were last seen
        </Link>
      </EmptyState>
    );
  }

  const { total, withPending } = sumTallies(kinds);
  const coverage = (
    <Link href={COVERAGE_PATH} className={buttonClass()}>
      See what is covered
    </Link>
  );
  if (withPending > 0) {
    const list = (
      <Link href={resourcesPath({ ...filter, pending: true })} className={buttonClass()}>
        See what is pending
      </Link>
    );
    return (
      <>
        <BlindSpots filter={filter} />
        <EmptyState
          title={`No problems yet, but ${counted(withPending, 'resource is', 'resources are')} pending`}
          icon={Hourglass}
          colour="warn"
          action={list}
        >
          Something contradicts a status. That becomes a problem if it outlasts its grace period.
        </EmptyState>
      </>
    );
  }
  const isStale = sources.some(({ state }) => state === 'stale');
  if (isStale || session.unverified.length > 0 || blindSpots.length > 0) {
    return (
      <EmptyState title="No problems in what can be read" icon={CircleDashed} action={coverage}>
        {blindSpots.length > 0
          ? `Crosscheck cannot read ${listed(blindSpots)}`
          : 'Some things cannot be read at present'}
        , so there may be problems that do not show here.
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
      Among {counted(total, 'resource')}, none reports a failure or has a finding that is not muted.
    </EmptyState>
  );
}
