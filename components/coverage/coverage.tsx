'use client';

import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { useControllers, useKinds, useSession, useSources } from '@/components/api/queries';
import { PageHeader } from '@/components/ui/panel';
import { EmptyState, Loaded } from '@/components/ui/states';
import type { KindSummary, Source } from '@/lib/api/overview';
import { SourceCoverage } from './source-coverage';

function Sources({ sources, kinds }: { sources: Source[]; kinds: KindSummary[] }): ReactNode {
  const controllers = useControllers().data ?? [];
  const none = useSession().data?.user ? 'No cluster that you may see' : 'No cluster is being read';
  if (sources.length === 0) return <EmptyState title={none} icon={Hourglass} />;
  return (
    <div className="grid gap-6">
      {sources.map((source) => (
        <SourceCoverage
          key={source.key}
          source={source}
          kinds={kinds.filter((kind) => kind.source === source.key)}
          controllers={controllers.filter((controller) => controller.source === source.key)}
        />
      ))}
    </div>
  );
}

export function Coverage(): ReactNode {
  const sourceQuery = useSources();
  const kindQuery = useKinds();
  return (
    <>
      <PageHeader title="Coverage">
        What Crosscheck can and cannot see. What it cannot see is marked as unchecked, and is never
        shown as healthy.
      </PageHeader>
      <Loaded query={sourceQuery}>
        {(sources) => (
          <Loaded query={kindQuery}>
            {(kinds) => <Sources sources={sources} kinds={kinds} />}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}
