import { ArrowUp } from 'lucide-react';
import { createContext, use, useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { keepPlaces } from '@/lib/dashboard/steady-rows';
import type { SteadyRows } from '@/lib/dashboard/steady-rows';
import { counted } from '@/lib/text/wording';

const PointedAt = createContext(false);

/** While the pointer is in this area, the lists in it keep their rows where they are. */
export function SteadyArea({
  className,
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  const [pointedAt, setPointedAt] = useState(false);

  // Leave events get lost when the element under the pointer is removed, so every move is checked.
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    const track = ({ target }: Event): void =>
      setPointedAt(target instanceof Node && area.current?.contains(target) === true);
    for (const type of ['pointermove', 'pointerdown', 'wheel'])
      document.addEventListener(type, track, options);
    document.documentElement.addEventListener('pointerleave', () => setPointedAt(false), options);
    window.addEventListener('blur', () => setPointedAt(false), options);
    return () => listening.abort();
  }, []);

  return (
    <div ref={area} className={className}>
      <PointedAt value={pointedAt}>{children}</PointedAt>
    </div>
  );
}

/**
 * The rows to draw inside a `SteadyArea`. `view` names what was asked for: the rows of another view
 * show at once, and so does anything while it is undefined.
 */
export function useSteadyRows<Row extends { id: string }>(
  latest: Row[],
  view: string | undefined,
): SteadyRows<Row> {
  const holding = use(PointedAt) && view !== undefined;
  const [held, setHeld] = useState<{ view: string; rows: Row[] }>();
  const isHeld = holding && held?.view === view;
  if (!holding && held) setHeld(undefined);
  if (holding && !isHeld && latest.length > 0) setHeld({ view, rows: latest });
  return keepPlaces(isHeld ? held.rows : latest, latest);
}

/** Says how many new rows are held back. It floats over the page, so that it moves no row. */
export function WaitingRows({ count, noun }: { count: number; noun: string }): ReactNode {
  return (
    <div
      role="status"
      className="pointer-events-none fixed inset-x-0 bottom-5 z-20 flex justify-center px-3"
    >
      {count > 0 && (
        <p className="flex items-center gap-1.5 rounded-full bg-accent px-3.5 py-1.5 text-on-accent shadow-overlay">
          <ArrowUp aria-hidden className="size-3.5 shrink-0" />
          <strong className="font-semibold">{counted(count, `new ${noun}`)}.</strong> Move the
          pointer off the list to update it.
        </p>
      )}
    </div>
  );
}
