import { SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { PageHeader, Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';
import { resourcesPath } from '@/lib/dashboard/links';

export const metadata: Metadata = { title: 'Not found' };

export default function NotFound(): ReactNode {
  const search = (
    <Link href={resourcesPath()} className={buttonClass()}>
      Search the resources
    </Link>
  );
  return (
    <>
      <PageHeader title="Not found" />
      <Panel>
        <EmptyState title="There is nothing at this address" icon={SearchX} action={search}>
          The link may be cut short, its history may have passed retention, or you may lack the
          right to see it.
        </EmptyState>
      </Panel>
    </>
  );
}
