import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ResourceBrowser } from '@/components/resources/resource-browser';
import { viewPreview } from '@/server/web/view-preview';
import type { ViewPageProps } from '@/server/web/view-preview';

export function generateMetadata(props: ViewPageProps): Promise<Metadata> {
  return viewPreview('Resources', props);
}

export default function ResourcesPage(): ReactNode {
  return <ResourceBrowser />;
}
