import type { ReactNode } from 'react';

const TAIL = 8;
const ALWAYS_FITS = 20;

/** Generated names differ at their ends, so one that does not fit loses its middle. */
export function LongName({ children: name }: { children: string }): ReactNode {
  if (name.length <= ALWAYS_FITS) return <span className="block truncate">{name}</span>;
  // Inline boxes, so that copying the name gives one unbroken word.
  return (
    <span className="block overflow-hidden whitespace-nowrap">
      <span className="inline-block max-w-[calc(100%-8ch)] truncate align-top">
        {name.slice(0, -TAIL)}
      </span>
      {name.slice(-TAIL)}
    </span>
  );
}
