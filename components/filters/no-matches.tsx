import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/states';
import { ClearFiltersButton } from './filter-bar';

export function NoMatches({ what, children }: { what: string; children?: ReactNode }): ReactNode {
  return (
    <EmptyState
      title={`No ${what} match these filters`}
      icon={SearchX}
      action={<ClearFiltersButton />}
    >
      {children}
    </EmptyState>
  );
}
