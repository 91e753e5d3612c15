import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** The link that all of a `relative` row follows, and that `j` and `k` stop at. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link data-row prefetch={false} className={clsx('row-target', className)} {...props} />;
}
