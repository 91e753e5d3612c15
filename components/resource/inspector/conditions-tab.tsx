import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Moment } from '@/components/ui/time';
import { TEXT } from '@/components/ui/tones';
import type { Chart } from '@/lib/timeline/chart';
import { gapAt, stretchAt } from '@/lib/timeline/cursor';
import type { PageAxis } from '../use-axis';

/** The lanes at the cursor, in words. */
export function ConditionsTab({ chart, axis }: { chart: Chart; axis: PageAxis }): ReactNode {
  const time = axis.cursor ?? axis.now;
  const gap = gapAt(chart, time);
  const values = chart.lanes.flatMap((lane) => {
    const stretch = lane.shape === 'stretches' && stretchAt(lane.stretches, time);
    return stretch ? [{ lane, stretch }] : [];
  });
  return (
    <>
      {gap && <p className="border-b bg-sunken px-4 py-2 text-muted">Not observed. {gap.why}</p>}
      {values.length === 0 && (
        <p className="px-4 py-6 text-muted">No value is known for this time.</p>
      )}
      <dl className="divide-y">
        {values.map(({ lane, stretch }) => (
          <div
            key={lane.key}
            className="grid grid-cols-1 gap-x-4 px-4 py-2 wrap-anywhere sm:grid-cols-[14rem_minmax(0,1fr)_auto]"
          >
            <dt className="text-muted">{lane.label}</dt>
            <dd>
              <span className={clsx('font-medium', TEXT[stretch.tone])}>{stretch.text}</span>
              {stretch.message && <span className="block text-xs">{stretch.message}</span>}
            </dd>
            <dd className="text-xs leading-5 text-faint sm:max-w-56 sm:text-right">
              since <Moment at={stretch.from} now={axis.now} />
              {stretch.writer && <span className="block">by {stretch.writer}</span>}
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
