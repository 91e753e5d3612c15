import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { MOST_ROWS } from '@/lib/dashboard/browse-view';
import { formatCount } from '@/lib/text/wording';
import { useView } from './use-view';

/** The foot of a list that was cut at `limit`. */
export function MoreRows({ limit, total }: { limit: number; total?: number }): ReactNode {
  const [, changeView] = useView();
  if (total !== undefined && total <= limit) return null;
  const more = (): void => changeView({ limit: Math.min(MOST_ROWS, limit * 4) }, 'replace');
  return (
    <div className="flex items-center justify-between gap-3 border-t px-4 py-2 text-xs text-faint">
      {total ? `Showing ${formatCount(limit)} of ${formatCount(total)}.` : 'There are more.'}
      {limit < MOST_ROWS ? (
        <Button size="sm" onClick={more}>
          Show more
        </Button>
      ) : (
        ' Narrow the view to see the rest.'
      )}
    </div>
  );
}
