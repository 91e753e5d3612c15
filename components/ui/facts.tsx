import clsx from 'clsx';
import type { ReactNode } from 'react';

/** A quiet line of facts with dots between them, which wraps on a phone. What is missing is left out. */
export function Facts({
  facts,
  className,
}: {
  facts: (string | false | null | undefined)[];
  className?: string;
}): ReactNode {
  const text = facts.filter(Boolean).join(' · ');
  return (
    <span className={clsx('block text-xs text-faint max-sm:wrap-anywhere sm:truncate', className)}>
      {text}
    </span>
  );
}
