'use client';

import type { ReactNode } from 'react';
import { ShareButton } from '@/components/share/share-button';
import { LiveResource } from './live-resource';
import { ResourceBody } from './resource-body';
import { ResourceHeader } from './resource-header';
import { ViewProvider } from './view-context';

export function ResourceScreen({ id }: { id: string }): ReactNode {
  const share = <ShareButton subject={{ type: 'resource', id }} />;
  return (
    <ViewProvider key={id}>
      <LiveResource id={id}>
        {(shown) => (
          <div className="grid grid-cols-1 gap-3">
            <ResourceHeader resource={shown.resource} actions={share} />
            <ResourceBody shown={shown} />
          </div>
        )}
      </LiveResource>
    </ViewProvider>
  );
}
