import { usePathname, useSearchParams } from 'next/navigation';
import { renderQueryString, unstable_createAdapterProvider } from 'nuqs/adapters/custom';
import type { unstable_UpdateUrlFunction as UpdateUrl } from 'nuqs/adapters/custom';
import { useCallback, useMemo, useSyncExternalStore } from 'react';
import { BASE_PATH } from '@/components/api/request';

const URL_WRITTEN = 'crosscheck:url';

/** False while one page gives way to another. The router's path has no base path before it. */
function isAt(pathname: string): boolean {
  return location.pathname.replace(/\/$/, '') === (BASE_PATH + pathname).replace(/\/$/, '');
}

function subscribe(listener: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  for (const type of ['popstate', URL_WRITTEN]) addEventListener(type, listener, { signal });
  return () => listening.abort();
}

/**
 * Connects nuqs to the address bar. Its own adapter for Next.js goes by the router, which misses a
 * Back that comes while it is still restoring the last one, and so leaves the wrong view on screen.
 */
export const UrlAdapter = unstable_createAdapterProvider(function useAddressBar() {
  const pathname = usePathname();
  const routed = useSearchParams().toString();
  const query = useSyncExternalStore(
    subscribe,
    () => (isAt(pathname) ? location.search : routed),
    () => routed,
  );
  const updateUrl = useCallback<UpdateUrl>(
    (search, options) => {
      if (!isAt(pathname)) return;
      history[`${options.history}State`](null, '', location.pathname + renderQueryString(search));
      dispatchEvent(new Event(URL_WRITTEN));
    },
    [pathname],
  );
  const searchParams = useMemo(() => new URLSearchParams(query), [query]);
  // Next.js repeats each write, and Safari limits how often the history may be written.
  return { searchParams, pathname, updateUrl, rateLimitFactor: 3 };
});
