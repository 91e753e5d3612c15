import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/states';
import { counted, formatCount } from '@/lib/text/wording';
import { groupActivity } from '@/lib/timeline/activity-groups';
import { quotes } from '@/lib/timeline/evidence-key';
import { contains } from '@/lib/timeline/range';
import type { Shown } from '../live-resource';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';
import { ActivityRow } from './activity-row';
import { ScrollList } from './scroll-list';

export function ActivityTab({ shown, axis }: { shown: Shown; axis: PageAxis }): ReactNode {
  const { view, change } = useResourceView();
  const { range, cursor = Infinity } = axis;
  const { activity, isFrozen } = shown;
  const { cut = 0, restricted = 0 } = shown.activityLeftOut ?? {};
  const groups = useMemo(
    () => groupActivity(activity, range, view.search, cursor),
    [activity, range, view.search, cursor],
  );
  const selected = groups.find(
    ({ key, latest }) => key === view.evidence || quotes(view.evidence, latest),
  );
  // The selected row has the focus until the cursor leaves it.
  const isAtSelected = selected && (cursor === Infinity || contains(selected, cursor));
  const focus = groups.findIndex((group) =>
    isAtSelected ? group === selected : group.from <= cursor,
  );
  const widen = range.from > axis.whole.from && (
    <Button onClick={() => axis.setRange(axis.whole)}>Look in all history</Button>
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-2">
        <input
          type="search"
          aria-label="Search logs and events"
          placeholder="Search logs and events"
          value={view.search ?? ''}
          onChange={(event) => change({ search: event.target.value || undefined })}
          className="field flex-1 basis-56"
        />
        <p role="status" className="text-xs text-faint">
          {counted(groups.length, 'message')} in this range
          {restricted > 0 && `; you lack permission to read ${formatCount(restricted)} more`}
          {cut > 0 &&
            (isFrozen
              ? `; ${formatCount(cut)} more did not fit in this snapshot`
              : `; zoom in or search for ${formatCount(cut)} older`)}
        </p>
      </div>
      {groups.length === 0 ? (
        <EmptyState
          title={
            view.search ? 'Nothing matches in this range' : 'No log lines or events in this range'
          }
          action={widen}
        >
          {!view.search &&
            'This does not show that all is well. Events expire, and a failing controller retries less and less often.'}
        </EmptyState>
      ) : (
        <ScrollList
          label="Logs and events"
          items={groups}
          keyOf={({ key }) => key}
          focus={focus < 0 ? groups.length - 1 : focus}
          follows={`${cursor} ${view.evidence} ${view.search}`}
          className="max-h-128"
        >
          {(group) => <ActivityRow group={group} isSelected={group === selected} axis={axis} />}
        </ScrollList>
      )}
    </>
  );
}
