import clsx from 'clsx';
import type { ReactNode } from 'react';

/** One quiet line of facts with dots between them. What is missing is left out. */
export function Facts({
  facts,
  className,
}: {
  facts: (string | false | null | undefined)[];
  className?: string;
}): ReactNode {
  const text = facts.filter(Boolean).join(' · ');
  return <span className={clsx('block truncate text-xs text-faint', className)}>{text}</span>;
}
