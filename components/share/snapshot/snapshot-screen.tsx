'use client';

import { lazy } from 'react';
import type { ReactNode } from 'react';
import { useSnapshot } from '@/components/api/queries';
import { shownFrozen } from '@/components/resource/live-resource';
import { ResourceBody } from '@/components/resource/resource-body';
import { ResourceHeader } from '@/components/resource/resource-header';
import { ViewProvider } from '@/components/resource/view-context';
import { Loaded } from '@/components/ui/states';
import type { Snapshot } from '@/lib/api/snapshots';
import { resourcePath } from '@/lib/dashboard/links';
import { reportOfSnapshot } from '@/lib/share/report';
import { ShareDialogButton } from '../share-button';
import { FrozenView } from './frozen-view';
import { Developments, SnapshotBanner } from './snapshot-banner';

const ShareSnapshot = lazy(() => import('../share-snapshot'));

function Frozen({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const report = reportOfSnapshot(snapshot);
  const share = (
    <ShareDialogButton>
      <ShareSnapshot snapshot={snapshot} />
    </ShareDialogButton>
  );
  if (report.type === 'view')
    return <FrozenView snapshot={snapshot} report={report} actions={share} />;

  const { resource } = report.content;
  const isStored = snapshot.current.some(({ id }) => id === resource.id);
  return (
    <ViewProvider fallback={snapshot.view}>
      <div className="grid grid-cols-1 gap-3">
        <ResourceHeader resource={resource} actions={share} />
        <SnapshotBanner
          snapshot={snapshot}
          livePath={isStored ? resourcePath(resource.id) : undefined}
        >
          <Developments frozen={resource} current={snapshot.current} />
        </SnapshotBanner>
        <ResourceBody shown={shownFrozen(report.content)} />
      </div>
    </ViewProvider>
  );
}

export function SnapshotScreen({ id }: { id: string }): ReactNode {
  return <Loaded query={useSnapshot(id)}>{(snapshot) => <Frozen snapshot={snapshot} />}</Loaded>;
}
