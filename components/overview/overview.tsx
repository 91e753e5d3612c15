'use client';

import type { ReactNode } from 'react';
import { FilterBar } from '@/components/filters/filter-bar';
import { useView } from '@/components/filters/use-view';
import { ShareButton } from '@/components/share/share-button';
import { PageHeader } from '@/components/ui/page-header';
import { SteadyArea } from '@/components/ui/steady-area';
import { filterOf } from '@/lib/browse-view';
import { Inbox } from './inbox';
import { KindGrid } from './kind-grid';

export function Overview(): ReactNode {
  const filter = filterOf(useView());
  return (
    <>
      <PageHeader title="Overview" actions={<ShareButton subject={{ type: 'view', filter }} />} />
      <FilterBar />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem] xl:grid-cols-[minmax(0,1fr)_27rem]">
        <SteadyArea>
          <Inbox filter={filter} />
        </SteadyArea>
        <SteadyArea>
          <KindGrid filter={filter} />
        </SteadyArea>
      </div>
    </>
  );
}
