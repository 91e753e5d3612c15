import type { ReactNode } from 'react';
import { useResource, useSources } from '@/components/api/queries';
import { Loaded } from '@/components/ui/loaded';
import { useDebounced } from '@/components/ui/use-debounced';
import type { ActivityList, ResourceDetail, Timeline } from '@/lib/api/resource';
import type { Shown } from './shown';
import { useActivityIn, useTimelineIn } from './use-history';
import { useResourceView } from './view-context';

/** History is fetched once the reader has stopped dragging or typing. */
const SETTLING_TIME = 300;

interface Props {
  id: string;
  children: (shown: Shown) => ReactNode;
}

/** Loads all that there is to show of a resource, and keeps it current. */
export function LiveResource({ id, children }: Props): ReactNode {
  const detail = useResource(id);
  const view = useDebounced(useResourceView().view, SETTLING_TIME);
  const history = useTimelineIn(id, view);
  const lines = useActivityIn(id, view);
  const { data: sources } = useSources();

  function combine(resource: ResourceDetail, timeline: Timeline, list: ActivityList): Shown {
    // Bars reach only as far as the server has vouched for, never ahead on the browser's clock.
    const sourceNow = sources?.find(({ key }) => key === resource.source)?.now ?? timeline.now;
    const now = Math.max(Date.parse(timeline.now), Date.parse(sourceNow));
    const { activity, total, restricted } = list;
    const withheld = { restricted, older: total - activity.length };
    return { resource, timeline, activity, object: null, now, withheld, isFrozen: false };
  }

  return (
    <Loaded query={detail}>
      {(resource) => (
        <Loaded query={history}>
          {(timeline) => (
            <Loaded query={lines}>{(list) => children(combine(resource, timeline, list))}</Loaded>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
