import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { useResources } from '@/components/api/queries';
import { NoMatches } from '@/components/filters/no-matches';
import { useView } from '@/components/filters/use-view';
import { Loaded } from '@/components/ui/loaded';
import { Panel } from '@/components/ui/panel';
import { EmptyState } from '@/components/ui/states';
import { SteadyArea } from '@/components/ui/steady-area';
import type { Filter } from '@/lib/api/queries';
import { isFiltered } from '@/lib/dashboard/browse-view';
import { counted } from '@/lib/text/wording';
import { ColumnHeadings } from './column-headings';
import { useRowHeight } from './use-row-height';
import { VirtualRows } from './virtual-rows';

interface Props {
  filter: Filter;
  actions?: ReactNode;
}

/** The resources that match a filter, in the order that the URL asks for. */
export function ResourceTable({ filter, actions }: Props): ReactNode {
  const [view] = useView();
  const { sort, reverse, deleted } = view;
  const count = useResources({ ...filter, deleted, limit: 1 });
  const rowHeight = useRowHeight();
  const empty = isFiltered(view) ? (
    <NoMatches what="resources" />
  ) : (
    <EmptyState title="No resources" icon={CircleDashed} />
  );
  const heading = count.data ? counted(count.data.total, 'resource') : 'Resources';

  return (
    <Panel title={heading} actions={actions} className="overflow-clip">
      <Loaded query={count} rows={8}>
        {({ total }) =>
          total === 0 ? (
            empty
          ) : (
            <>
              <ColumnHeadings />
              <SteadyArea>
                <VirtualRows
                  key={rowHeight}
                  query={{ ...filter, sort, reverse, deleted }}
                  total={total}
                  rowHeight={rowHeight}
                />
              </SteadyArea>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
