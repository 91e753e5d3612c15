import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { ApiRevision } from '@/lib/api/resource';

export const CERTAINTY_NOTES = {
  observed: "This writer's entry in managedFields changed with this revision.",
  inferred:
    'Crosscheck did not watch this happen. It may be several changes, whose writers come from managedFields.',
  unknown: 'The change left no trace of its writer. The audit log may have one.',
};

export function Writer({ writer }: Pick<ApiRevision, 'writer'>): ReactNode {
  if (!writer.name) return <span className="text-muted">Unknown writer</span>;
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5">
      <span title={writer.name} className="truncate font-medium">
        {writer.name}
      </span>
      <Badge colour={writer.certainty === 'observed' ? 'neutral' : 'warn'}>
        {writer.certainty}
      </Badge>
    </span>
  );
}
