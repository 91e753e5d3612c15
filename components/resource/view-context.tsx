'use client';

import { useSearchParams } from 'next/navigation';
import { createContext, use, useEffect, useMemo, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { formatView, parseView } from '@/lib/timeline/view';
import type { View } from '@/lib/timeline/view';

interface ViewControls {
  view: View;
  change(changes: View): void;
}

/** Safari refuses more than a hundred changes of address in half a minute, and a drag makes more. */
const WRITE_INTERVAL = 350;

const ViewContext = createContext<ViewControls>({ view: {}, change: () => undefined });

export function useResourceView(): ViewControls {
  return use(ViewContext);
}

interface Props {
  /** The query to go by while the address has none. */
  fallback?: string;
  children: ReactNode;
}

/** The view lives in the address. A draft runs ahead of it until the address has caught up. */
export function ViewProvider({ fallback = '', children }: Props): ReactNode {
  const query = formatView(parseView(useSearchParams().toString())) || fallback;
  const [draft, setDraft] = useState<View>();
  if (draft && formatView(draft) === query) setDraft(undefined);

  const lastWrite = useRef(0);
  useEffect(() => {
    if (!draft) return;
    const write = (): void => {
      lastWrite.current = Date.now();
      const search = formatView(draft);
      history.replaceState(null, '', search ? `?${search}` : location.pathname);
    };
    const wait = Math.max(0, lastWrite.current + WRITE_INTERVAL - Date.now());
    const timer = setTimeout(write, wait);
    return () => clearTimeout(timer);
  }, [draft]);

  const controls = useMemo<ViewControls>(() => {
    const written = parseView(query);
    return {
      view: draft ?? written,
      change: (changes) => setDraft((previous) => ({ ...(previous ?? written), ...changes })),
    };
  }, [draft, query]);
  return <ViewContext value={controls}>{children}</ViewContext>;
}

/** For one of several resources on a page, which cannot all have the address. */
export function UnlinkedViewProvider({ children }: { children: ReactNode }): ReactNode {
  const [view, setView] = useState<View>({});
  const change = (changes: View): void => setView((previous) => ({ ...previous, ...changes }));
  return <ViewContext value={{ view, change }}>{children}</ViewContext>;
}
