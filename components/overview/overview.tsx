'use client';

import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import { useSources } from '@/components/api/queries';
import { FilterBar } from '@/components/filters/filter-bar';
import { useView } from '@/components/filters/use-view';
import { ViewActions } from '@/components/share/share-button';
import { PageHeader } from '@/components/ui/panel';
import { SteadyArea } from '@/components/ui/steady-area';
import { filterOf, isInView } from '@/lib/dashboard/browse-view';
import { Inbox } from './inbox';
import { KindGrid } from './kind-grid';

const CaptureLacks = lazy(() => import('@/components/uploads/capture-lacks'));

export function Overview(): ReactNode {
  const [view] = useView();
  const filter = filterOf(view);
  const sources = useSources().data ?? [];
  const shown = sources.filter((source) => isInView(source, filter));
  const isCapture = shown.length > 0 && shown.every(({ state }) => state === 'capture');
  return (
    <>
      <PageHeader title="Overview" actions={<ViewActions filter={filter} />} />
      <FilterBar />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem] xl:grid-cols-[minmax(0,1fr)_27rem]">
        <SteadyArea>
          <Inbox filter={filter} />
        </SteadyArea>
        <SteadyArea>
          <Suspense>{isCapture && <CaptureLacks sources={shown} />}</Suspense>
          <KindGrid filter={filter} />
        </SteadyArea>
      </div>
    </>
  );
}
