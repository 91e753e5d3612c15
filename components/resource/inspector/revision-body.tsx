import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useObjectAt } from '@/components/api/queries';
import { isNotFound } from '@/components/api/request';
import { Loaded } from '@/components/ui/loaded';
import { EmptyState } from '@/components/ui/states';
import type { ApiRevision, ObjectAt } from '@/lib/api/resource';
import { revisionAt } from '@/lib/timeline/cursor';
import type { View } from '@/lib/timeline/view';
import type { Shown } from '../shown';

/** The revision in force at the cursor. Before the first there is none. */
export function chosenRevision({ timeline }: Shown, view: View): ApiRevision | undefined {
  const named = timeline.revisions.find(({ number }) => number === view.revision);
  return named ?? revisionAt(timeline.revisions, view.cursor ?? Infinity);
}

export function NotYetSeen(): ReactNode {
  return (
    <EmptyState title="Crosscheck has no copy of the object from this time">
      Move the cursor past the first mark in the Changes lane.
    </EmptyState>
  );
}

interface Props {
  shown: Shown;
  revision: number;
  children: (body: ObjectAt) => ReactNode;
}

function StoredBody({ shown, revision, children }: Props): ReactNode {
  const query = useObjectAt(shown.resource.id, { revision });
  if (isNotFound(query.error)) return <EmptyState title="This revision is no longer stored" />;
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className={clsx(query.isPlaceholderData && 'opacity-50')}
    >
      <Loaded query={query}>{children}</Loaded>
    </div>
  );
}

/** A snapshot holds one revision. The others are read from the history, for as long as it lasts. */
export function RevisionBody(props: Props): ReactNode {
  const { object } = props.shown;
  if (object?.revision.number === props.revision) return props.children(object);
  return <StoredBody {...props} />;
}
