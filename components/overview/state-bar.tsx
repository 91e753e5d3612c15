import clsx from 'clsx';
import type { ReactNode } from 'react';
import { stateFill } from '@/components/ui/tones';
import type { Tally } from '@/lib/dashboard/kind-tally';
import { REPORTED_STATES } from '@/lib/model/verdict';

/** The share of each reported state, over a line for the share that is contradicted. */
export function StateBar({ tally, className }: { tally: Tally; className?: string }): ReactNode {
  const { counts, total, withFindings } = tally;
  return (
    <div aria-hidden className={className}>
      <div className="flex h-1.5 gap-px overflow-hidden rounded-xs">
        {REPORTED_STATES.filter((state) => counts[state] > 0).map((state) => (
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
