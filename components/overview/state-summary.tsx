import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { StateBadge } from '@/components/ui/badge';
import type { Filter } from '@/lib/api/queries';
import type { Tally } from '@/lib/dashboard/kind-tally';
import { resourcesPath } from '@/lib/dashboard/links';
import { REPORTED_STATES } from '@/lib/model/verdict';
import { formatCount } from '@/lib/text/wording';
import { FindingHistory } from './finding-history';
import { StateBar } from './state-bar';

const CELL =
  'flex h-7 items-center justify-between gap-2 rounded px-2 tabular-nums hover:bg-sunken';

export function StateSummary({ tally, filter }: { tally: Tally; filter: Filter }): ReactNode {
  return (
    <>
      <StateBar tally={tally} className="mx-4 mt-4" />
      <div className="grid grid-cols-2 gap-x-3 p-2">
        {REPORTED_STATES.map((state) => (
          <Link
            key={state}
            href={resourcesPath({ ...filter, state })}
            prefetch={false}
            className={CELL}
          >
            <StateBadge
              state={state}
              plain
              className={clsx(tally.counts[state] === 0 && 'font-normal text-faint!')}
            />
            <span className={tally.counts[state] > 0 ? 'font-medium' : 'text-faint'}>
              {formatCount(tally.counts[state])}
            </span>
          </Link>
        ))}
      </div>
      <div className="border-t p-2">
        <Link
          href={resourcesPath({ ...filter, severity: 'info' })}
          prefetch={false}
          className={CELL}
        >
          <span
            className={clsx(
              'mr-auto text-xs font-medium',
              tally.withFindings > 0 ? 'text-warn' : 'text-faint',
            )}
          >
            Contradicted by other evidence
          </span>
          <FindingHistory history={tally.history} />
          <span className="min-w-6 text-right font-medium">{formatCount(tally.withFindings)}</span>
        </Link>
      </div>
    </>
  );
}
