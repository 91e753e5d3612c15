import clsx from 'clsx';
import { ArrowDown, ArrowUp, CircleDashed } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import type { ReactNode } from 'react';
import { useKinds, useResources } from '@/components/api/queries';
import { NoMatches } from '@/components/filters/filter-bar';
import { useView } from '@/components/filters/use-view';
import { Panel } from '@/components/ui/panel';
import { EmptyState, Loaded } from '@/components/ui/states';
import { SteadyArea } from '@/components/ui/steady-area';
import type { Filter, ResourceQuery } from '@/lib/api/queries';
import { belongsInView, isFiltered } from '@/lib/dashboard/browse-view';
import type { PrinterColumn } from '@/lib/model/printer-columns';
import { counted } from '@/lib/text/wording';
import { COLUMNS, columnWidths } from './resource-row';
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
  return wide ? 46 : 100;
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

/** The printer columns, if one kind is listed. They are merged, as clusters can have different CRDs. */
function usePrinterColumns(filter: Filter): PrinterColumn[] {
  const kinds = (useKinds().data ?? []).filter(
    (each) =>
      each.kind === filter.kind &&
      each.group === (filter.group ?? each.group) &&
      belongsInView(each, filter),
  );
  if (new Set(kinds.map(({ group }) => group)).size > 1) return [];
  const columns = kinds.flatMap(({ printerColumns = [] }) => printerColumns);
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

function ColumnHeadings({ printed }: { printed: PrinterColumn[] }): ReactNode {
  return (
    <div
      className={clsx(
        'sticky top-0 z-10 hidden h-9 items-center border-b bg-surface text-xs font-medium text-faint lg:grid',
        COLUMNS,
      )}
    >
      <SortButton by="name">Name</SortButton>
      {printed.length === 0 && <SortButton by="kind">Kind</SortButton>}
      {printed.map(({ name }) => (
        <span key={name} title={name} className="truncate">
          {name}
        </span>
      ))}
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
  const printed = usePrinterColumns(filter);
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
            <div style={columnWidths(printed)}>
              <ColumnHeadings printed={printed} />
              <SteadyArea>
                <VirtualRows
                  key={rowHeight}
                  query={{
                    ...filter,
                    sort,
                    reverse,
                    deleted,
                    cells: printed.length > 0 || undefined,
                  }}
                  printed={printed}
                  total={total}
                  rowHeight={rowHeight}
                />
              </SteadyArea>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
