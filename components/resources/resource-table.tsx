import clsx from 'clsx';
import { ArrowDown, ArrowUp, CircleDashed } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import type { ReactNode } from 'react';
import { useResources } from '@/components/api/queries';
import { NoMatches } from '@/components/filters/filter-bar';
import { useView } from '@/components/filters/use-view';
import { Loaded } from '@/components/ui/loaded';
import { Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';
import { SteadyArea } from '@/components/ui/steady-area';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import { isFiltered } from '@/lib/dashboard/browse-view';
import { counted } from '@/lib/text/wording';
import { COLUMNS } from './resource-row';
import { VirtualRows } from './virtual-rows';

/** Tailwind's `lg`, from which a resource is a row of columns. */
const WIDE = '(min-width: 64rem)';

function subscribe(listener: () => void): () => void {
  const media = matchMedia(WIDE);
  media.addEventListener('change', listener);
  return () => media.removeEventListener('change', listener);
}

/** In pixels. Rows are all one height, so a list of any length needs no measuring. */
function useRowHeight(): number {
  const wide = useSyncExternalStore(
    subscribe,
    () => matchMedia(WIDE).matches,
    () => true,
  );
  return wide ? 46 : 84;
}

function SortButton({
  by,
  className,
  children,
}: {
  by: ResourceQuery['sort'];
  className?: string;
  children: string;
}): ReactNode {
  const [{ sort = 'worst', reverse }, changeView] = useView();
  const active = sort === by;
  const Arrow = reverse ? ArrowUp : ArrowDown;
  return (
    <button
      type="button"
      aria-label={`Sort by ${children}${active && reverse ? ', reversed' : ''}`}
      aria-pressed={active}
      onClick={() =>
        changeView({ sort: by === 'worst' ? undefined : by, reverse: active && !reverse })
      }
      className={clsx(
        'flex h-7 items-center gap-1 hover:text-ink',
        active && 'text-ink',
        className,
      )}
    >
      {children}
      {active && <Arrow aria-hidden className="size-3 shrink-0" />}
    </button>
  );
}

function ColumnHeadings(): ReactNode {
  return (
    <div
      className={clsx(
        'sticky top-0 z-10 hidden h-9 items-center border-b bg-surface text-xs font-medium text-faint lg:grid',
        COLUMNS,
      )}
    >
      <SortButton by="name">Name</SortButton>
      <SortButton by="kind">Kind</SortButton>
      <SortButton by="namespace">Namespace</SortButton>
      <span>Reports</span>
      <SortButton by="worst">Finding</SortButton>
      <span>Last hour</span>
      <SortButton by="changed" className="justify-end">
        Changed
      </SortButton>
    </div>
  );
}

interface Props {
  filter: Filter;
  actions?: ReactNode;
}

/** The resources that match a filter, in the order that the URL asks for. */
export function ResourceTable({ filter, actions }: Props): ReactNode {
  const [view] = useView();
  const { sort, reverse, deleted } = view;
  const count = useResources({ ...filter, deleted, limit: 1 });
  const rowHeight = useRowHeight();
  const empty = isFiltered(view) ? (
    <NoMatches what="resources" />
  ) : (
    <EmptyState title="No resources" icon={CircleDashed} />
  );
  const heading = count.data ? counted(count.data.total, 'resource') : 'Resources';

  return (
    <Panel title={heading} actions={actions} className="overflow-clip">
      <Loaded query={count} rows={8}>
        {({ total }) =>
          total === 0 ? (
            empty
          ) : (
            <>
              <ColumnHeadings />
              <SteadyArea>
                <VirtualRows
                  key={rowHeight}
                  query={{ ...filter, sort, reverse, deleted }}
                  total={total}
                  rowHeight={rowHeight}
                />
              </SteadyArea>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
