import clsx from 'clsx';
import { X } from 'lucide-react';
import { lazy, Suspense, useId } from 'react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { LoadingState } from '@/components/ui/states';
import { Moment } from '@/components/ui/time';
import type { Chart } from '@/lib/timeline/chart';
import { TABS } from '@/lib/timeline/view';
import type { Tab } from '@/lib/timeline/view';
import type { Shown } from '../live-resource';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';
import { ActivityTab } from './activity-tab';
import { ConditionsTab } from './conditions-tab';

// These two bring a YAML writer and a differ with them.
const ChangesTab = lazy(() => import('./changes-tab'));
const ObjectTab = lazy(() => import('./object-tab'));

const LABELS: Record<Tab, string> = {
  activity: 'Logs and events',
  conditions: 'Conditions',
  changes: 'Changes',
  object: 'Object',
};

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  shown: Shown;
  chart: Chart;
  axis: PageAxis;
}

/** The tabs that show the logs, conditions, changes and object at the cursor. */
export function Inspector({ shown, chart, axis }: Props): ReactNode {
  const id = useId();
  const { view, change } = useResourceView();
  const current = view.tab ?? 'activity';
  const { trimmedBefore } = shown.timeline;

  function step(event: KeyboardEvent): void {
    const offset = STEPS[event.key];
    if (!offset) return;
    const tab = TABS.at((TABS.indexOf(current) + offset) % TABS.length);
    change({ tab });
    document.getElementById(`${id}-${tab}`)?.focus();
  }

  return (
    <section aria-label="At the cursor" className="min-w-0 rounded-lg border bg-surface">
      <div className="flex flex-wrap-reverse items-center justify-between gap-x-4 border-b px-4">
        <div role="tablist" aria-label="What to inspect" onKeyDown={step} className="flex gap-4">
          {TABS.map((tab) => (
            <button
              key={tab}
              id={`${id}-${tab}`}
              type="button"
              role="tab"
              aria-selected={tab === current}
              aria-controls={id}
              tabIndex={tab === current ? 0 : -1}
              onClick={() => change({ tab })}
              className={clsx(
                '-mb-px h-11 border-b-2 font-medium whitespace-nowrap',
                tab === current ? 'border-accent' : 'border-transparent text-muted hover:text-ink',
              )}
            >
              {LABELS[tab]}
            </button>
          ))}
        </div>
        {axis.cursor !== undefined && (
          <p className="flex items-center gap-1 text-xs font-medium text-accent max-sm:pt-2">
            At <Moment at={axis.cursor} now={axis.now} />
            <Button
              icon={X}
              size="sm"
              variant="ghost"
              aria-label="Clear the cursor"
              onClick={() => axis.setCursor(undefined, { evidence: undefined })}
            />
          </p>
        )}
      </div>
      {trimmedBefore && axis.range.from <= Date.parse(trimmedBefore) && (
        <p className="border-b bg-warn-soft px-4 py-2 text-warn">
          This resource changes or logs so much that some of its history up to{' '}
          <Moment at={trimmedBefore} now={axis.now} />{' '}
          {shown.isFrozen ? 'is not in this snapshot' : 'was dropped'}.
        </p>
      )}
      <div id={id} role="tabpanel" aria-labelledby={`${id}-${current}`}>
        <Suspense fallback={<LoadingState />}>
          {current === 'activity' && <ActivityTab shown={shown} axis={axis} />}
          {current === 'conditions' && <ConditionsTab chart={chart} axis={axis} />}
          {current === 'changes' && <ChangesTab shown={shown} axis={axis} />}
          {current === 'object' && <ObjectTab shown={shown} axis={axis} />}
        </Suspense>
      </div>
    </section>
  );
}
