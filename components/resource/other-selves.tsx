import { Columns2, EyeOff, History, Trash2 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useIsStale } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/states';
import { Moment } from '@/components/ui/time';
import type { Relative, ResourceDetail } from '@/lib/api/resource';
import { resourcePath } from '@/lib/dashboard/links';
import { shownState } from '@/lib/dashboard/shown-state';
import type { Time } from '@/lib/model/time';
import { useResourceView } from './view-context';

interface Props {
  resource: ResourceDetail;
  now: Time;
}

const birthOf = ({ createdAt, deletedAt }: Pick<Relative, 'createdAt' | 'deletedAt'>): number =>
  Date.parse(createdAt ?? deletedAt ?? '') || Infinity;

/** Links to the previous and the next resource that had the same name. */
export function OtherLives({ resource, now }: Props): ReactNode {
  const lives = resource.otherLives.toSorted((a, b) => birthOf(a) - birthOf(b));
  const isLater = (life: Relative): boolean =>
    !!resource.deletedAt && (!life.deletedAt || birthOf(life) > birthOf(resource));
  const earlier = lives.findLast((life) => !isLater(life));
  const later = lives.find(isLater);
  return (
    <>
      {resource.deletedAt && (
        <Callout icon={resource.isUnwatched ? EyeOff : Trash2}>
          {resource.isUnwatched ? 'No longer watched since' : 'Deleted at'}{' '}
          <Moment at={resource.deletedAt} now={now} />. This is its last known state.{' '}
          {later && (
            <Link className="link" href={resourcePath(later.id)}>
              See the one that replaced it
            </Link>
          )}
        </Callout>
      )}
      {earlier && (
        <Callout icon={History}>
          Re-created under the same name.{' '}
          <Link className="link" href={resourcePath(earlier.id)}>
            See the earlier one
          </Link>
          {earlier.deletedAt && (
            <>
              , which was deleted at <Moment at={earlier.deletedAt} now={now} />
            </>
          )}
          .
        </Callout>
      )}
    </>
  );
}

const MOST_TWINS_NAMED = 3;

function TwinState({ twin }: { twin: Relative }): string {
  const isStale = useIsStale(twin.source);
  const state = shownState(twin);
  if (isStale) return `not observed, last reported ${twin.reported}`;
  return twin.severity ? `reports ${twin.reported}, with a finding` : state;
}

export function Twins({ twins }: { twins: Relative[] }): ReactNode {
  const { view, change } = useResourceView();
  const [first] = twins;
  if (!first || view.compare) return null;
  const unnamed = twins.length - MOST_TWINS_NAMED;
  const compare = (
    <Button size="sm" onClick={() => change({ compare: first.id })}>
      Compare
    </Button>
  );
  return (
    <Callout icon={Columns2} action={compare}>
      Also in{' '}
      {twins.slice(0, MOST_TWINS_NAMED).map((twin, index) => (
        <span key={twin.id}>
          {index > 0 && ', '}
          <Link className="link" href={resourcePath(twin.id)}>
            {twin.cluster}
          </Link>{' '}
          (<TwinState twin={twin} />)
        </span>
      ))}
      {unnamed > 0 && ` and ${unnamed} more`}
    </Callout>
  );
}
