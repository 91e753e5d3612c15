'use client';

import type { ReactNode } from 'react';
import { ExportLink, ShareButton } from '@/components/share/share-button';
import type { ResourceDetail } from '@/lib/api/resource';
import { LiveResource } from './live-resource';
import { ResourceBody } from './resource-body';
import { ResourceHeader } from './resource-header';
import { useResourceView, ViewProvider } from './view-context';

function Actions({ resource }: { resource: ResourceDetail }): ReactNode {
  const { id, source, group, kind, namespace, name } = resource;
  return (
    <>
      <ExportLink filter={{ source, group, kind, namespace: namespace ?? undefined, name }} />
      <ShareButton subject={{ type: 'resource', id }} />
    </>
  );
}

function Page({ id }: { id: string }): ReactNode {
  return (
    <LiveResource id={id} view={useResourceView().view}>
      {(shown) => (
        <div className="grid grid-cols-1 gap-3">
          <ResourceHeader
            resource={shown.resource}
            actions={<Actions resource={shown.resource} />}
          />
          <ResourceBody shown={shown} />
        </div>
      )}
    </LiveResource>
  );
}

export function ResourceScreen({ id }: { id: string }): ReactNode {
  return (
    <ViewProvider key={id}>
      <Page id={id} />
    </ViewProvider>
  );
}
