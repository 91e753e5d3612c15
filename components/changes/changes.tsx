'use client';

import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useClusterChanges, useFindingChanges, usePresent } from '@/components/api/queries';
import { FilterBar } from '@/components/filters/filter-bar';
import { MoreRows } from '@/components/filters/more-rows';
import { useView } from '@/components/filters/use-view';
import { Loaded } from '@/components/ui/loaded';
import { PageHeader } from '@/components/ui/page-header';
import { Panel } from '@/components/ui/panel';
import { useZone } from '@/components/ui/preferences';
import { EmptyState } from '@/components/ui/states';
import { SteadyArea, useSteadyRows, WaitingRows } from '@/components/ui/steady-area';
import type { ClusterChange, ClusterChangeList } from '@/lib/api/problem';
import type { FindingChange, FindingChangeList } from '@/lib/api/resource';
import { encodeView, filterOf } from '@/lib/dashboard/browse-view';
import { groupBy } from '@/lib/model/group-by';
import { formatTime, MINUTE, parseDuration } from '@/lib/model/time';
import { formatDay } from '@/lib/text/clock-time';
import { ChangeRow } from './change-row';
import { ClusterChangeRow } from './cluster-change';
import { RangePicker } from './range-picker';

const FIRST_ROWS = 100;

type Row = FindingChange | ClusterChange;

/** Where one list was cut, the other stops too, or that stretch would look as if it were complete. */
function interleave(...lists: (FindingChangeList | ClusterChangeList)[]): Row[] {
  const ends = lists.map(
    ({ changes, hasMore }) => (hasMore && Date.parse(changes.at(-1)?.at ?? '')) || 0,
  );
  return lists
    .flatMap(({ changes }): Row[] => changes)
    .filter(({ at }) => Date.parse(at) >= Math.max(...ends))
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}

function ChangesByDay({ changes, view }: { changes: Row[]; view?: string }): ReactNode {
  const zone = useZone();
  const { rows, waiting } = useSteadyRows(changes, view);
  if (rows.length === 0) {
    return (
      <EmptyState title="Nothing changed" icon={History}>
        Try a longer time range, or fewer filters.
      </EmptyState>
    );
  }
  const days = groupBy(rows, ({ row }) => formatDay(Date.parse(row.at), zone));
  return (
    <>
      {[...days].map(([day, ofDay]) => (
        <div key={day} className="-mt-px border-t">
          <h2 className="bg-sunken px-4 py-1.5 text-xs font-medium text-muted">{day}</h2>
          <ol>
            {ofDay.map(({ row }) =>
              'findings' in row ? (
                <ChangeRow key={row.id} change={row} />
              ) : (
                <ClusterChangeRow key={row.id} change={row} />
              ),
            )}
          </ol>
        </div>
      ))}
      <WaitingRows count={waiting.length} noun="change" />
    </>
  );
}

export function Changes(): ReactNode {
  const [view] = useView();
  const { to, last, limit = FIRST_ROWS } = view;
  // Whole minutes, so that the query is not a new one with every tick of the clock.
  const present = Math.floor(usePresent(view) / MINUTE) * MINUTE;
  const length = last === undefined ? undefined : parseDuration(last);
  const from = length === undefined ? view.from : formatTime(present - length);
  const asked = { ...filterOf(view), from, to, limit };
  const [query, cluster] = [useFindingChanges(asked), useClusterChanges(asked)];
  const isOutdated = query.isPlaceholderData || cluster.isPlaceholderData;

  return (
    <>
      <PageHeader title="What changed">
        Edits, deletions and changes to controllers, beside the findings that opened or closed.
      </PageHeader>
      <RangePicker />
      <FilterBar />
      <Panel className="overflow-clip">
        <Loaded query={query} rows={6}>
          {(findings) => (
            <Loaded query={cluster} rows={6}>
              {(done) => (
                <SteadyArea>
                  <ChangesByDay
                    changes={interleave(findings, done)}
                    view={isOutdated ? undefined : encodeView(view)}
                  />
                  {findings.isCut && (
                    <p className="border-t px-4 py-2 text-xs text-warn">
                      Too many findings changed to read them all, so the last counts may be too low.
                      Narrow the view for exact ones.
                    </p>
                  )}
                  {(findings.hasMore || done.hasMore) && <MoreRows limit={limit} />}
                </SteadyArea>
              )}
            </Loaded>
          )}
        </Loaded>
      </Panel>
    </>
  );
}
