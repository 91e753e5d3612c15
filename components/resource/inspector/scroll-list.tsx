import clsx from 'clsx';
import { useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/lib/text/wording';

const PAGE = 100;

interface Props<Item> {
  label: string;
  /** Newest first. */
  items: Item[];
  /** An item keeps its element, and so the keyboard's focus, as others arrive. */
  keyOf: (item: Item) => string | number;
  /** The index of the item to bring into sight. */
  focus: number;
  /** The list scrolls when this changes, and never only because its items did. */
  follows: string;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** Draws only the items around the one in focus, and more when asked. */
export function ScrollList<Item>(props: Props<Item>): ReactNode {
  const { label, items, keyOf, focus, follows, className, children } = props;
  const [reach, setReach] = useState(PAGE);
  const box = useRef<HTMLDivElement>(null);
  const start = Math.max(0, focus - reach);
  const end = Math.min(items.length, focus + reach);

  // `scrollIntoView` would scroll the page too, away from the timeline that is being used.
  useEffect(() => {
    const list = box.current;
    const row = list?.querySelector<HTMLElement>('[data-focus]');
    if (!list || !row) return;
    const offset = row.offsetTop - list.scrollTop;
    const isInSight = offset >= 0 && offset < list.clientHeight - 32;
    if (!isInSight) list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }, [follows]);

  const more = (count: number, word: string): ReactNode =>
    count > 0 && (
      <Button variant="ghost" size="sm" className="m-2" onClick={() => setReach(reach + PAGE)}>
        {formatCount(count)} {word}
      </Button>
    );
  return (
    <div ref={box} className={clsx('relative overflow-y-auto', className)}>
      {more(start, 'newer')}
      <ul aria-label={label} className="divide-y">
        {items.slice(start, end).map((item, offset) => (
          <li key={keyOf(item)} data-focus={start + offset === focus || undefined}>
            {children(item)}
          </li>
        ))}
      </ul>
      {more(items.length - end, 'older')}
    </div>
  );
}
