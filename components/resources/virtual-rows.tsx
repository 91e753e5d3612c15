import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useSeveralClusters } from '@/components/api/queries';
import { WaitingRows } from '@/components/ui/steady-area';
import type { ResourceQuery } from '@/lib/api/queries';
import { ResourceRow } from './resource-row';
import { useResourceWindow } from './use-resource-window';

interface Props {
  query: Partial<ResourceQuery>;
  total: number;
  rowHeight: number;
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
export function VirtualRows({ query, total, rowHeight }: Props): ReactNode {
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

  // Rows that only keep their place can reach past the end of a list that has shrunk.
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
