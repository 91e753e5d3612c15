import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { StateBadge } from '@/components/ui/badge';
import { stateFill } from '@/components/ui/tones';
import type { Filter } from '@/lib/api/queries';
import type { Tally } from '@/lib/dashboard/kind-tally';
import { resourcesPath } from '@/lib/dashboard/links';
import { SHOWN_STATES, STATE_FILTERS } from '@/lib/dashboard/shown-state';
import { formatCount } from '@/lib/text/wording';

/** The share of each reported state, over a line for the share that is contradicted. */
export function StateBar({ tally, className }: { tally: Tally; className?: string }): ReactNode {
  const { counts, total, withFindings } = tally;
  return (
    <div aria-hidden className={className}>
      <div className="flex h-1.5 gap-px overflow-hidden rounded-xs">
        {SHOWN_STATES.filter((state) => counts[state] > 0).map((state) => (
          <span
            key={state}
            className={clsx('min-w-1', stateFill(state))}
            style={{ flexGrow: counts[state] }}
          />
        ))}
      </div>
      <div
        className={clsx('mt-0.5 h-[3px] rounded-xs', withFindings > 0 && 'min-w-1 bg-warn-solid')}
        style={{ width: `${(100 * withFindings) / (total || 1)}%` }}
      />
    </div>
  );
}

const STEP = 3;
const HEIGHT = 16;

/** One bar for each hour, as tall as the findings that were open in it. */
export function FindingHistory({ history }: { history: number[] }): ReactNode {
  const peak = Math.max(0, ...history);
  if (peak === 0) return null;
  const label = `Open findings over the last ${history.length} hours: at most ${peak}, and ${history.at(-1)} in the last hour`;
  return (
    <svg role="img" width={history.length * STEP} height={HEIGHT} className="shrink-0">
      <title>{label}</title>
      {history.map((count, hour) => {
        const height = count === 0 ? 1 : Math.max(3, Math.round((count / peak) * HEIGHT));
        return (
          <rect
            key={hour}
            x={hour * STEP}
            y={HEIGHT - height}
            width={STEP - 1}
            height={height}
            className={count === 0 ? 'fill-line-strong' : 'fill-warn-solid'}
          />
        );
      })}
    </svg>
  );
}

const CELL =
  'flex h-7 items-center justify-between gap-2 rounded px-2 tabular-nums hover:bg-sunken';

export function StateSummary({ tally, filter }: { tally: Tally; filter: Filter }): ReactNode {
  return (
    <>
      <StateBar tally={tally} className="mx-4 mt-4" />
      <div className="grid grid-cols-2 gap-x-3 p-2">
        {SHOWN_STATES.map((state) => (
          <Link
            key={state}
            href={resourcesPath({ ...filter, ...STATE_FILTERS[state] })}
            prefetch={false}
            className={CELL}
          >
            <StateBadge
              state={state}
              // What is pending in another state is counted there, and again below.
              label={state === 'pending' ? 'Ready, but pending' : undefined}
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
        {tally.withPending > 0 && (
          <Link
            href={resourcesPath({ ...filter, pending: true })}
            prefetch={false}
            className={CELL}
          >
            <span className="text-xs font-medium text-warn">
              Contradicted, but still in a grace period
            </span>
            <span className="font-medium">{formatCount(tally.withPending)}</span>
          </Link>
        )}
      </div>
    </>
  );
}
