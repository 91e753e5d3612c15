import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useResources } from '@/components/api/queries';
import { MuteButton } from '@/components/mutes/mute-button';
import { NextStep } from '@/components/resource/steps';
import { ShareButton } from '@/components/share/share-button';
import { ResourceState } from '@/components/ui/badge';
import { buttonClass } from '@/components/ui/button';
import { Loaded } from '@/components/ui/loaded';
import { LongName } from '@/components/ui/long-name';
import { RowLink } from '@/components/ui/row-link';
import { useSteadyRows } from '@/components/ui/steady-area';
import type { Problem } from '@/lib/api/overview';
import type { Filter } from '@/lib/api/queries';
import type { StoredResource } from '@/lib/api/resource';
import { resourcePath, resourcesPath } from '@/lib/dashboard/links';
import { shownState } from '@/lib/dashboard/shown-state';
import { formatCount, qualifiedName, shortLabel } from '@/lib/text/wording';

const MOST_MEMBERS = 8;

function Members({
  resources,
  problem,
}: {
  resources: StoredResource[];
  problem: Problem;
}): ReactNode {
  const { rows } = useSteadyRows(resources, problem.id);
  return (
    <ul aria-label="Resources with this problem" className="divide-y">
      {rows.map(({ row, gone }) => (
        <li key={row.id} className="relative flex h-9 items-center gap-3 px-3 hover:bg-canvas">
          <RowLink
            href={resourcePath(row.id)}
            className={clsx('min-w-0 flex-1 truncate', gone && 'text-faint line-through')}
          >
            <span className="max-sm:hidden">{shortLabel(row)}</span>
            <span className="sm:hidden">
              <LongName>{qualifiedName(row)}</LongName>
            </span>
          </RowLink>
          <span className="flex items-center gap-1.5 text-xs text-faint">
            {shownState(row) === 'ready' && 'reports'} <ResourceState resource={row} plain />
          </span>
          {problem.rule && (
            <span className="relative -mr-1.5 flex max-sm:hidden">
              <MuteButton rule={problem.rule} resource={row} variant="ghost" />
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

/** `filter` already names the problem. */
export function ProblemMembers({
  problem,
  filter,
}: {
  problem: Problem;
  filter: Filter;
}): ReactNode {
  const query = useResources({ ...filter, limit: MOST_MEMBERS });
  return (
    <div className="px-4 pb-3 sm:pl-28">
      {problem.rule && (
        <div className="@container mt-0.5 mb-2">
          <NextStep rule={problem.rule} />
        </div>
      )}
      <div className="overflow-clip rounded-md border">
        <Loaded query={query} rows={2}>
          {({ resources }) => <Members resources={resources} problem={problem} />}
        </Loaded>
      </div>
      <div className="mt-2 flex gap-2">
        <Link href={resourcesPath(filter)} className={buttonClass({ size: 'sm' })}>
          List all {formatCount(problem.count)}
        </Link>
        <ShareButton subject={{ type: 'view', filter }} size="sm" />
      </div>
    </div>
  );
}
