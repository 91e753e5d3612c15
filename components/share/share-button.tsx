'use client';

import { lazy } from 'react';
import type { ReactNode } from 'react';
import type { ButtonLook } from '@/components/ui/button';
import type { SnapshotRequest } from '@/lib/api/snapshots';
import { ShareDialogButton } from './share-dialog-button';

const ShareLive = lazy(() => import('./share-live'));

/** Shares a resource, a group or a filtered view. */
export function ShareButton({
  subject,
  ...look
}: Pick<SnapshotRequest, 'subject'> & ButtonLook): ReactNode {
  return (
    <ShareDialogButton {...look}>
      <ShareLive subject={subject} />
    </ShareDialogButton>
  );
}
