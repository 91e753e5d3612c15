import clsx from 'clsx';
import type { ReactNode } from 'react';
import { SOLID, STATE_COLOURS } from '@/components/ui/tones';
import type { Tally } from '@/lib/kind-tally';
import { REPORTED_STATES } from '@/lib/model/verdict';

/** The share of each reported state. It goes with the same counts in words. */
export function StateBar({
  counts,
  className,
}: Pick<Tally, 'counts'> & { className?: string }): ReactNode {
  return (
    <div aria-hidden className={clsx('flex gap-px overflow-hidden rounded-full', className)}>
      {REPORTED_STATES.filter((state) => counts[state] > 0).map((state) => (
        <span
          key={state}
          className={clsx('min-w-1', SOLID[STATE_COLOURS[state]])}
          style={{ flexGrow: counts[state] }}
        />
      ))}
    </div>
  );
}
