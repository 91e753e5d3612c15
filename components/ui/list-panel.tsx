import type { ReactNode } from 'react';
import { formatCount } from '@/lib/text/wording';
import { Panel } from './panel';

interface Props<Item> {
  title: string;
  items: Item[];
  /** What to say when there are none. */
  empty: string;
  children: (item: Item) => ReactNode;
}

export function ListPanel<Item>({ title, items, empty, children }: Props<Item>): ReactNode {
  return (
    <Panel title={title} note={items.length > 0 && formatCount(items.length)}>
      {items.length === 0 ? (
        <p className="px-4 py-3 text-faint">{empty}</p>
      ) : (
        <ul
          tabIndex={0}
          aria-label={title}
          className="max-h-80 divide-y overflow-y-auto -outline-offset-2"
        >
          {items.map((item, index) => (
            <li key={index} className="px-4 py-2 wrap-anywhere">
              {children(item)}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
