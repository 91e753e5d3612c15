import { useQueries } from '@tanstack/react-query';
import { resourcesQuery } from '@/components/api/queries';
import { useSteadyRows } from '@/components/ui/steady-area';
import { useDebounced } from '@/components/ui/use-debounced';
import type { ResourceQuery } from '@/lib/api/queries';
import type { StoredResource } from '@/lib/api/resource';
import type { SteadyRows } from '@/lib/dashboard/steady-rows';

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
export function useResourceWindow(
  query: Partial<ResourceQuery>,
  first: number,
  last: number,
): ResourceWindow {
  const firstPage = useDebounced(Math.floor(first / PAGE_SIZE), SCROLL_PAUSE);
  const lastPage = useDebounced(Math.floor(last / PAGE_SIZE), SCROLL_PAUSE);
  // The two ends settle one after the other, and in between they can be far apart.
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
