import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/states';
import { groupActivity } from '@/lib/timeline/activity-groups';
import { counted, formatCount } from '@/lib/text/wording';
import type { Shown } from '../shown';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';
import { ActivityRow } from './activity-row';
import { ScrollList } from './scroll-list';

export function ActivityTab({ shown, axis }: { shown: Shown; axis: PageAxis }): ReactNode {
  const { view, change } = useResourceView();
  const { range, cursor = Infinity } = axis;
  const { activity, withheld } = shown;
  const groups = useMemo(
    () => groupActivity(activity, range, view.search, cursor),
    [activity, range, view.search, cursor],
  );
  const selected = groups.findIndex(({ key }) => key === view.evidence);
  const focus = selected >= 0 ? selected : groups.findIndex(({ from }) => from <= cursor);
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
          {withheld.restricted > 0 &&
            `; you have no right to ${formatCount(withheld.restricted)} more`}
          {withheld.older > 0 && `; zoom in or search for ${formatCount(withheld.older)} older`}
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
            'Silence proves little: events expire, and a failing controller backs off.'}
        </EmptyState>
      ) : (
        <ScrollList
          label="Logs and events"
          items={groups}
          focus={Math.max(0, focus)}
          className="max-h-128"
        >
          {(group) => <ActivityRow group={group} axis={axis} />}
        </ScrollList>
      )}
    </>
  );
}
