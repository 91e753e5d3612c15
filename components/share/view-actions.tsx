import type { ReactNode } from 'react';
import type { Filter } from '@/lib/api/queries';
import { ExportLink } from './export-link';
import { ShareButton } from './share-button';

export function ViewActions({ filter }: { filter: Filter }): ReactNode {
  return (
    <>
      <ExportLink filter={filter} />
      <ShareButton subject={{ type: 'view', filter }} />
    </>
  );
}
