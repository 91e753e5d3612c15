import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ViewPreview } from '@/app/view-preview';
import type { ViewPageProps } from '@/app/view-preview';
import { ResourceBrowser } from '@/components/resources/resource-browser';
import { resourcesPath } from '@/lib/dashboard/links';

export const metadata: Metadata = { title: 'Resources' };

export default function ResourcesPage({ searchParams }: ViewPageProps): ReactNode {
  return (
    <>
      <ViewPreview path={resourcesPath()} searchParams={searchParams} />
      <ResourceBrowser />
    </>
  );
}
