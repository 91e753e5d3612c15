import { X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useIsStale, useObjectAt, useResource } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Panel } from '@/components/ui/panel';
import { Loaded } from '@/components/ui/states';
import type { Relative, ResourceDetail } from '@/lib/api/resource';
import { resourcePath } from '@/lib/dashboard/links';
import type { Time } from '@/lib/model/time';
import { headlineOf, isTroubled, unobservedHeadline } from '@/lib/share/headline';
import { toComparableYaml } from '@/lib/timeline/yaml-diff';
import { Claim } from './claim';
import { Fold } from '@/components/ui/fold';
import { HeadlineBadge } from './headline';
import { Diff } from './inspector/diff';
import { useResourceView } from './view-context';

function Side({ resource, now }: { resource: ResourceDetail; now: Time }): ReactNode {
  const isStale = useIsStale(resource.source) && !resource.deletedAt;
  const headline = isStale && !isTroubled(resource) ? unobservedHeadline : headlineOf;
  return (
    <div className="grid grid-cols-1 content-start gap-2 px-4 py-3">
      <h3 className="flex items-center gap-2 font-semibold">
        <Link className="min-w-0 link wrap-anywhere" href={resourcePath(resource.id)}>
          {resource.cluster}
        </Link>
        <HeadlineBadge resource={resource} now={now} isStale={isStale} />
      </h3>
      <p className="wrap-anywhere">{headline(resource).sentence}</p>
      {isStale && (
        <p className="text-xs text-warn">
          {resource.cluster} cannot be reached, so this is its last known state.
        </p>
      )}
      <Claim resource={resource} now={now} isStale={isStale} />
    </div>
  );
}

/** Leaves out the fields that always differ between two clusters. */
function withoutBookkeeping(object: Record<string, unknown>): string {
  return toComparableYaml(object, 'uid', 'creationTimestamp', 'generation');
}

function ObjectDifference({ id, twinId }: { id: string; twinId: string }): ReactNode {
  const here = useObjectAt(id);
  const there = useObjectAt(twinId);
  return (
    <Loaded query={here}>
      {(ours) => (
        <Loaded query={there}>
          {(theirs) => (
            <Diff
              before={withoutBookkeeping(ours.object)}
              after={withoutBookkeeping(theirs.object)}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  resource: ResourceDetail;
  twin: Relative;
  now: Time;
}

export default function Comparison({ resource, twin, now }: Props): ReactNode {
  const { change } = useResourceView();
  const other = useResource(twin.id);
  const actions = (
    <>
      {resource.twins.length > 1 && (
        <select
          aria-label="Cluster to compare with"
          className="field max-w-48"
          value={twin.id}
          onChange={(event) => change({ compare: event.target.value })}
        >
          {resource.twins.map(({ id, cluster }) => (
            <option key={id} value={id}>
              {cluster}
            </option>
          ))}
        </select>
      )}
      <Button icon={X} size="sm" variant="ghost" onClick={() => change({ compare: undefined })}>
        Stop comparing
      </Button>
    </>
  );
  return (
    <Panel title="Side by side" actions={actions}>
      <div className="grid grid-cols-1 max-sm:divide-y sm:grid-cols-2 sm:divide-x">
        <Side resource={resource} now={now} />
        <Loaded query={other} rows={2}>
          {(detail) => <Side resource={detail} now={now} />}
        </Loaded>
      </div>
      <Fold
        className="border-t px-4 py-1"
        summary={`How the objects differ: − ${resource.cluster}, + ${twin.cluster}`}
      >
        <ObjectDifference id={resource.id} twinId={twin.id} />
      </Fold>
    </Panel>
  );
}
