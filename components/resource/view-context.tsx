'use client';

import { useQueryStates } from 'nuqs';
import { createContext, use, useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { formatView, fromParams, parseView, toParams, VIEW_PARAMS } from '@/lib/timeline/view';
import type { View } from '@/lib/timeline/view';

interface ViewControls {
  view: View;
  change(changes: View): void;
}

const ViewContext = createContext<ViewControls>({ view: {}, change: () => undefined });

export function useResourceView(): ViewControls {
  return use(ViewContext);
}

interface Props {
  /** The query string to use while the URL has none. */
  fallback?: string;
  children: ReactNode;
}

/** Keeps the view of a resource's page in the URL. */
export function ViewProvider({ fallback = '', children }: Props): ReactNode {
  const [params, setParams] = useQueryStates(VIEW_PARAMS);
  const controls = useMemo<ViewControls>(() => {
    const orFallback = (view: View): View => (formatView(view) ? view : parseView(fallback));
    return {
      view: orFallback(fromParams(params)),
      change: (changes) =>
        void setParams((previous) => toParams({ ...orFallback(fromParams(previous)), ...changes })),
    };
  }, [params, setParams, fallback]);
  return <ViewContext value={controls}>{children}</ViewContext>;
}

/** For one of several resources on a page, which cannot all use the URL. */
export function UnlinkedViewProvider({ children }: { children: ReactNode }): ReactNode {
  const [view, setView] = useState<View>({});
  const change = (changes: View): void => setView((previous) => ({ ...previous, ...changes }));
  return <ViewContext value={{ view, change }}>{children}</ViewContext>;
}
