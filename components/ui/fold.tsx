import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';

interface Props {
  summary: ReactNode;
  /** Opens it whenever this turns true. From then on the reader decides. */
  reveal?: boolean;
  className?: string;
  children: ReactNode;
}

export function Fold({ summary, reveal = false, className, children }: Props): ReactNode {
  const [open, setOpen] = useState(reveal);
  const [revealed, setRevealed] = useState(reveal);
  if (reveal !== revealed) {
    setRevealed(reveal);
    if (reveal) setOpen(true);
  }
  return (
    <details
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className={className}
    >
      <summary className="flex list-none items-start gap-2 py-1 [&::-webkit-details-marker]:hidden">
        <ChevronRight
          aria-hidden
          className={clsx('mt-[3px] size-3.5 shrink-0 text-faint', open && 'rotate-90')}
        />
        <span className="min-w-0 flex-1 wrap-anywhere">{summary}</span>
      </summary>
      {open && <div className="pt-1 pb-2 sm:pl-5.5">{children}</div>}
    </details>
  );
}
