import { usePathname, useSearchParams } from 'next/navigation';
import { useMemo, useSyncExternalStore } from 'react';
import { BASE_PATH } from '@/components/api/request';
import { decodeView, encodeView } from '@/lib/dashboard/browse-view';
import type { BrowseView } from '@/lib/dashboard/browse-view';

/** False while one page gives way to another. The router's path has no base path before it. */
function isAt(pathname: string): boolean {
  const withoutEnd = (path: string): string => path.replace(/\/$/, '');
  return withoutEnd(location.pathname) === withoutEnd(BASE_PATH + pathname);
}

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener('popstate', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('popstate', listener);
  };
}

/** The address bar is believed over the router, which can miss a Back while it restores the last. */
export function useView(): BrowseView {
  const pathname = usePathname();
  const routed = useSearchParams().toString();
  const query = useSyncExternalStore(
    subscribe,
    () => (isAt(pathname) ? location.search.slice(1) : routed),
    () => routed,
  );
  return useMemo(() => decodeView(query), [query]);
}

/** Next.js follows the History API, so this renders the page again without asking the server. */
export function changeView(change: BrowseView, how: 'push' | 'replace' = 'push'): void {
  const query = encodeView({ ...decodeView(location.search), ...change });
  if (query === location.search) return;
  history[`${how}State`](null, '', location.pathname + query);
  for (const listener of listeners) listener();
}
