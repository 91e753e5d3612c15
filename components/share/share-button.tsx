'use client';

import { Download, Share2 } from 'lucide-react';
import { lazy } from 'react';
import type { MouseEvent, ReactNode } from 'react';
import { apiUrl, refusalOf } from '@/components/api/request';
import { useResourceView } from '@/components/resource/view-context';
import { Button, buttonClass } from '@/components/ui/button';
import type { ButtonLook } from '@/components/ui/button';
import { useShowDialog } from '@/components/ui/dialog';
import type { Filter } from '@/lib/api/queries';
import type { SnapshotRequest } from '@/lib/api/snapshots';
import type { View } from '@/lib/timeline/view';

const ShareLive = lazy(() => import('./share-live'));

/** `children` are rendered, and so loaded, only once the dialog is open. */
export function ShareDialogButton({
  children,
  ...look
}: ButtonLook & { children: ReactNode }): ReactNode {
  const show = useShowDialog();
  return (
    <Button
      icon={Share2}
      {...look}
      onClick={() => show({ title: 'Share', content: () => children })}
    >
      Share
    </Button>
  );
}

interface Props extends Pick<SnapshotRequest, 'subject'>, ButtonLook {
  /** Which range and evidence of a resource to share. By default, what its page shows. */
  view?: View;
}

/** Shares a resource, a group or a filtered view. */
export function ShareButton({ subject, view, ...look }: Props): ReactNode {
  const page = useResourceView();
  return (
    <ShareDialogButton {...look}>
      <ShareLive subject={subject} view={view ?? page.view} />
    </ShareDialogButton>
  );
}

export function ExportLink({ filter }: { filter: Filter }): ReactNode {
  const show = useShowDialog();
  const href = apiUrl('export', filter);

  // A browser shows a refusal only as a failed download, so the server is asked first.
  async function download(event: MouseEvent): Promise<void> {
    event.preventDefault();
    const refusal = await refusalOf(href);
    if (refusal) show({ title: 'Nothing was exported', content: () => <p>{refusal.message}</p> });
    else Object.assign(document.createElement('a'), { href, download: '' }).click();
  }

  return (
    <a
      download
      href={href}
      onClick={(event) => void download(event)}
      title="Download with history and evidence, as a file that Crosscheck opens"
      className={buttonClass()}
    >
      <Download aria-hidden className="size-3.5 shrink-0" />
      <span className="max-sm:sr-only">Export</span>
    </a>
  );
}

export function ViewActions({ filter }: { filter: Filter }): ReactNode {
  return (
    <>
      <ExportLink filter={filter} />
      <ShareButton subject={{ type: 'view', filter }} />
    </>
  );
}
