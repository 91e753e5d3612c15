'use client';

import { useQuery } from '@tanstack/react-query';
import { Network } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { inboxQuery } from '@/components/api/queries';
import { ExportLink, ShareButton } from '@/components/share/share-button';
import { buttonClass } from '@/components/ui/button';
import type { ResourceDetail } from '@/lib/api/resource';
import { problemPath } from '@/lib/dashboard/links';
import { LiveResource } from './live-resource';
import { ResourceBody } from './resource-body';
import { ResourceHeader } from './resource-header';
import { useResourceView, ViewProvider } from './view-context';

function Actions({ resource }: { resource: ResourceDetail }): ReactNode {
  const { id, source, group, kind, namespace, name } = resource;
  const filter = { source, group, kind, namespace: namespace ?? undefined, name };
  const isTroubled = resource.findings.length > 0 || resource.reported !== 'ready';
  const inbox = useQuery({ ...inboxQuery({ ...filter, limit: 1 }), enabled: isTroubled });
  const problem = isTroubled && inbox.data?.problems[0];
  return (
    <>
      {problem && (
        <Link href={problemPath(problem.id)} className={buttonClass()}>
          <Network aria-hidden className="size-3.5 shrink-0" />
          <span className="max-sm:sr-only">Whole problem</span>
        </Link>
      )}
      <ExportLink filter={filter} />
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
