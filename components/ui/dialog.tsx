'use client';

import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';

export interface DialogProps {
  open: boolean;
  onClose: () => void;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** With no heading or padding; the title is then only for screen readers. */
  bare?: boolean;
  children: ReactNode;
}

const OpenDialog = lazy(() => import('./open-dialog'));

/** Its code is fetched when it first opens. */
export function Dialog(props: DialogProps): ReactNode {
  if (!props.open) return null;
  return (
    <Suspense>
      <OpenDialog {...props} />
    </Suspense>
  );
}
