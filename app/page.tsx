import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ViewPreview } from '@/app/view-preview';
import type { ViewPageProps } from '@/app/view-preview';
import { Overview } from '@/components/overview/overview';
import { overviewPath } from '@/lib/dashboard/links';

export const metadata: Metadata = { title: { absolute: 'Overview · Crosscheck' } };

export default function OverviewPage({ searchParams }: ViewPageProps): ReactNode {
  return (
    <>
      <ViewPreview path={overviewPath()} searchParams={searchParams} />
      <Overview />
    </>
  );
}
