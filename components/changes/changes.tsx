'use client';

import clsx from 'clsx';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useClusterChanges, useFindingChanges, usePresent } from '@/components/api/queries';
import { FilterBar } from '@/components/filters/filter-bar';
import { MoreRows } from '@/components/filters/more-rows';
import { useView } from '@/components/filters/use-view';
import { PageHeader, Panel } from '@/components/ui/panel';
import { useZone } from '@/components/ui/preferences';
import { EmptyState, Loaded } from '@/components/ui/states';
import { SteadyArea, useSteadyRows, WaitingRows } from '@/components/ui/steady-area';
import type { ClusterChange, ClusterChangeList } from '@/lib/api/problem';
import type { FindingChange, FindingChangeList } from '@/lib/api/resource';
import { encodeView, filterOf } from '@/lib/dashboard/browse-view';
import { groupBy } from '@/lib/model/group-by';
import { formatTime, MINUTE, parseDuration } from '@/lib/model/time';
import { formatDay, parseWallClock, wallClock } from '@/lib/text/clock-time';
import { ChangeRow } from './change-row';
import { ClusterChangeRow } from './cluster-change';

const PRESETS = ['15m', '1h', '6h', '24h', '7d', undefined];

function Bound({ name, label }: { name: 'from' | 'to'; label: string }): ReactNode {
  const zone = useZone();
  const [{ [name]: value }, changeView] = useView();
  const shown = value ? wallClock(Date.parse(value), zone).slice(0, 16) : '';

  function apply(text: string): void {
    if (text === shown) return;
    const time = parseWallClock(text, zone);
    changeView({ last: undefined, [name]: time === undefined ? undefined : formatTime(time) });
  }

  // A half-typed date is often a valid but wrong one, so it is applied on blur or Enter.
  return (
    <label className="flex items-center gap-2 text-muted">
      <span className="max-sm:w-9">{label}</span>
      <input
        key={shown}
        type="datetime-local"
        max="9999-12-31T23:59"
        defaultValue={shown}
        onBlur={({ target }) => apply(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && apply(currentTarget.value)}
        className={clsx('field tabular-nums', !value && 'text-faint')}
      />
    </label>
  );
}

function RangePicker(): ReactNode {
  const [{ last, from, to }, changeView] = useView();
  const zone = useZone();
  return (
    <div className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-2">
      <div
        role="group"
        aria-label="Time range"
        className="flex h-8 rounded-md border border-line-strong bg-surface p-0.5"
      >
        {PRESETS.map((preset) => {
          const active = preset === last && !from && !to;
          return (
            <button
              key={preset ?? 'all'}
              type="button"
              aria-pressed={active}
              onClick={() => changeView({ last: preset, from: undefined, to: undefined })}
              className={clsx(
                'rounded px-2.5 font-medium',
                active ? 'bg-accent-soft text-accent' : 'text-muted hover:text-ink',
              )}
            >
              {preset ?? 'All'}
            </button>
          );
        })}
      </div>
      <Bound name="from" label="From" />
      <Bound name="to" label="To" />
      <span className="text-xs text-faint">{zone === 'utc' ? 'UTC' : 'Local time'}</span>
    </div>
  );
}

const FIRST_ROWS = 100;

type Row = FindingChange | ClusterChange;

/** Merges the lists by time. If one was cut short, the result ends there, so that it has no silent gaps. */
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
      <EmptyState title="No change was seen" icon={History}>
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
