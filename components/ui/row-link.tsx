import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

/** A link whose click area covers its `relative` row. The keys `j` and `k` move between these. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link data-row prefetch={false} className={clsx('row-target', className)} {...props} />;
}
