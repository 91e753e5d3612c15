'use client';

import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import type { DialogProps } from './open-dialog';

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
