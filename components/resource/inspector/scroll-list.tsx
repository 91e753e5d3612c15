import clsx from 'clsx';
import { useEffect, useRef, useState } from 'react';
import type { Key, ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { formatCount } from '@/lib/text/wording';
import { KeepFocusStill } from './keep-focus-still';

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
  const { label, keyOf, follows, className, children } = props;
  const [reach, setReach] = useState(PAGE);
  const box = useRef<HTMLDivElement>(null);
  // A message that repeats jumps to the top, so the order is held while a row has the keyboard's focus.
  const [held, setHeld] = useState<{ key: Key; places: Map<Key, number> }>();
  const placeOf = (item: Item): number => held?.places.get(keyOf(item)) ?? -1;
  const items = held ? props.items.toSorted((a, b) => placeOf(a) - placeOf(b)) : props.items;
  const hold = (key: Key): void =>
    setHeld({ key, places: new Map(items.map((item, place) => [keyOf(item), place])) });

  const focus = items.findIndex((item) => item === props.items[props.focus]);
  const start = Math.max(0, focus - reach);
  const heldAt = items.findIndex((item) => keyOf(item) === held?.key);
  const end = Math.min(items.length, Math.max(focus + reach, heldAt + 1));
  if (held && heldAt < start) setHeld(undefined);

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
      <KeepFocusStill box={box}>
        <ul
          aria-label={label}
          className="divide-y"
          onBlur={({ currentTarget, relatedTarget }) =>
            currentTarget.contains(relatedTarget) || setHeld(undefined)
          }
        >
          {items.slice(start, end).map((item, offset) => (
            <li
              key={keyOf(item)}
              data-focus={start + offset === focus || undefined}
              onFocus={() => hold(keyOf(item))}
            >
              {children(item)}
            </li>
          ))}
        </ul>
      </KeepFocusStill>
      {more(items.length - end, 'older')}
    </div>
  );
}
