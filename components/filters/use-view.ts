import { useQueryStates } from 'nuqs';
import { useCallback, useMemo } from 'react';
import { BROWSE_PARAMS, encodeView, toParams } from '@/lib/dashboard/browse-view';
import type { BrowseView } from '@/lib/dashboard/browse-view';
import { withoutNulls } from '@/lib/dashboard/url-params';

/** A key whose value is undefined is removed. Unless it replaces, Back undoes the change. */
type ChangeView = (change: BrowseView, history?: 'push' | 'replace') => void;

/** The filters, sorting and open rows of a list, which are kept in the URL. */
export function useView(): [BrowseView, ChangeView] {
  const [params, setParams] = useQueryStates(BROWSE_PARAMS);
  const view = useMemo(() => withoutNulls(params), [params]);
  const changeView = useCallback<ChangeView>(
    (change, history = 'push') =>
      void setParams(
        (previous) => {
          const before = withoutNulls(previous);
          const after = { ...before, ...change };
          return encodeView(before) === encodeView(after) ? {} : toParams(after);
        },
        { history },
      ),
    [setParams],
  );
  return [view, changeView];
}
