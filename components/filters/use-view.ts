import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { decodeView, encodeView } from '@/lib/browse-view';
import type { BrowseView } from '@/lib/browse-view';

export function useView(): BrowseView {
  const query = useSearchParams().toString();
  return useMemo(() => decodeView(query), [query]);
}

/** Next.js follows the History API, so this renders the page again without asking the server. */
export function changeView(change: BrowseView, how: 'push' | 'replace' = 'push'): void {
  const query = encodeView({ ...decodeView(location.search), ...change });
  if (query === location.search) return;
  history[`${how}State`](null, '', location.pathname + query);
}
