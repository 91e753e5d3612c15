import clsx from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useView } from '@/components/filters/use-view';
import type { ResourceQuery } from '@/lib/api/queries';
import { COLUMNS } from './resource-row';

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

export function ColumnHeadings(): ReactNode {
  return (
    <div
      className={clsx(
        'sticky top-0 z-10 hidden h-9 items-center border-b bg-surface text-xs font-medium text-faint lg:grid',
        COLUMNS,
      )}
    >
      <SortButton by="name">Name</SortButton>
      <SortButton by="kind">Kind</SortButton>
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
