import { useQueries } from '@tanstack/react-query';
import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { resourcesQuery, useSeveralClusters } from '@/components/api/queries';
import { useSteadyRows, WaitingRows } from '@/components/ui/steady-area';
import { useDebounced } from '@/components/ui/use-debounced';
import type { ResourceQuery } from '@/lib/api/queries';
import type { StoredResource } from '@/lib/api/resource';
import type { SteadyRows } from '@/lib/dashboard/steady-rows';
import type { PrinterColumn } from '@/lib/model/printer-columns';
import { ResourceRow } from './resource-row';

const PAGE_SIZE = 50;
/** Dragging the scrollbar passes thousands of pages, and only where it stops is worth fetching. */
const SCROLL_PAUSE = 50;
const KEEP_PAGES_FOR = 30_000;

interface ResourceWindow extends SteadyRows<StoredResource> {
  /** The position in the whole list of the first of `rows`. */
  offset: number;
  error: Error | undefined;
}

/** The rows from `first` to `last`, as far as they have been fetched. */
function useResourceWindow(
  query: Partial<ResourceQuery>,
  first: number,
  last: number,
): ResourceWindow {
  const firstPage = useDebounced(Math.floor(first / PAGE_SIZE), SCROLL_PAUSE);
  const lastPage = useDebounced(Math.floor(last / PAGE_SIZE), SCROLL_PAUSE);
  // The two ends are debounced separately, so for a moment they can be thousands of pages apart.
  const length = Math.min(lastPage - firstPage + 1, Math.ceil((last - first) / PAGE_SIZE) + 1);
  const pages = useQueries({
    queries: Array.from({ length }, (_, index) => ({
      ...resourcesQuery({ ...query, offset: (firstPage + index) * PAGE_SIZE, limit: PAGE_SIZE }),
      gcTime: KEEP_PAGES_FOR,
    })),
  });

  const start = Math.max(
    0,
    pages.findIndex(({ data }) => data),
  );
  const hole = pages.findIndex(({ data }, index) => index > start && !data);
  const fetched = pages.slice(start, hole < 0 ? undefined : hole);
  const offset = (firstPage + start) * PAGE_SIZE;
  const resources = fetched.flatMap(({ data }) => data?.resources ?? []);
  const steady = useSteadyRows(resources, JSON.stringify([query, offset, fetched.length]));
  return {
    ...steady,
    offset,
    error: pages.find(({ data, error }) => error && !data)?.error ?? undefined,
  };
}

interface Props {
  query: Partial<ResourceQuery>;
  total: number;
  rowHeight: number;
  printed: PrinterColumn[];
}

function MissingRow({ error }: { error: Error | undefined }): ReactNode {
  return (
    <div className="flex h-full items-center px-4 text-xs text-faint">
      {error ? (
        <span className="truncate">Not loaded: {error.message}</span>
      ) : (
        <span className="h-2.5 w-1/4 rounded bg-neutral-soft motion-safe:animate-pulse" />
      )}
    </div>
  );
}

/** Draws only the rows in view. The page itself scrolls, so Back returns to the same place. */
export function VirtualRows({ query, total, rowHeight, printed }: Props): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const [heldLength, setHeldLength] = useState(0);
  const count = Math.max(total, heldLength);
  const virtualizer = useWindowVirtualizer({
    count,
    estimateSize: () => rowHeight,
    overscan: 12,
    scrollMargin: list?.offsetTop ?? 0,
  });
  const items = virtualizer.getVirtualItems();
  const { rows, offset, waiting, error } = useResourceWindow(
    query,
    items[0]?.index ?? 0,
    items.at(-1)?.index ?? 0,
  );
  const showCluster = useSeveralClusters() && !query.cluster;

  // Rows that are held under the pointer can reach past the end of a list that has shrunk.
  const reach = rows.some(({ gone }) => gone) ? offset + rows.length : 0;
  if (reach !== heldLength) setHeldLength(reach);

  return (
    <>
      <ol
        ref={setList}
        aria-label="Resources"
        className="relative -mb-px"
        style={{ height: count * rowHeight }}
      >
        {items.map(({ index }) => {
          const entry = rows[index - offset];
          return (
            <li
              key={index}
              aria-posinset={index + 1}
              aria-setsize={count}
              className="absolute inset-x-0 border-b"
              style={{ top: index * rowHeight, height: rowHeight }}
            >
              {entry ? (
                <ResourceRow
                  resource={entry.row}
                  gone={entry.gone}
                  showCluster={showCluster}
                  rule={query.rule}
                  printed={printed}
                />
              ) : (
                <MissingRow error={error} />
              )}
            </li>
          );
        })}
      </ol>
      <WaitingRows count={waiting.length} noun="row" />
    </>
  );
}
