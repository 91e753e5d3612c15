import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Overview } from '@/components/overview/overview';
import { viewPreview } from '@/server/web/view-preview';
import type { ViewPageProps } from '@/server/web/view-preview';

export function generateMetadata(props: ViewPageProps): Promise<Metadata> {
  return viewPreview('Overview', props);
}

export default function OverviewPage(): ReactNode {
  return <Overview />;
}
