import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useObjectAt } from '@/components/api/queries';
import { isNotFound } from '@/components/api/request';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Moment } from '@/components/ui/time';
import type { ObjectQuery } from '@/lib/api/queries';
import type { ApiRevision, ObjectAt } from '@/lib/api/resource';
import type { Time } from '@/lib/model/time';
import { formatCount } from '@/lib/text/wording';
import { objectQueryAt } from '@/lib/timeline/cursor';
import type { Shown } from '../live-resource';
import { useResourceView } from '../view-context';

type Draw = (body: ObjectAt) => ReactNode;

function StoredBody(props: { id: string; wanted: ObjectQuery; children: Draw }): ReactNode {
  const query = useObjectAt(props.id, props.wanted);
  const isOld = query.isPlaceholderData;
  if (isNotFound(query.error)) return <EmptyState title="This revision is no longer stored" />;
  return (
    <div aria-busy={isOld} className={clsx(isOld && 'opacity-50 transition-opacity delay-200')}>
      <Loaded query={query}>{props.children}</Loaded>
    </div>
  );
}

/** Says so where the copy is from later than the cursor, because the changes between were merged. */
function MergeNote(props: { revision: ApiRevision; cursor?: Time; now: Time }): ReactNode {
  const { revision, cursor = Infinity, now } = props;
  if (!revision.merged || cursor >= Date.parse(revision.merged.until)) return null;
  const { changes } = revision.merged;
  const until = <Moment at={revision.merged.until} now={now} />;
  if (changes === 0) {
    return (
      <p className="border-b px-4 py-2 text-xs text-muted">
        Timestamps in its status kept moving. They are shown as of {until}.
      </p>
    );
  }
  return (
    <p className="border-b bg-warn-soft px-4 py-2 text-warn">
      It changed {formatCount(changes + 1)} times between <Moment at={revision.at} now={now} /> and{' '}
      {until}, and those revisions were merged. This copy is the last of them. The Conditions tab
      has the values at the cursor.
    </p>
  );
}

/** The object at the cursor. A snapshot holds one revision, and the history has the others. */
export function RevisionBody({ shown, children }: { shown: Shown; children: Draw }): ReactNode {
  const { view } = useResourceView();
  const { resource, timeline, object } = shown;
  const wanted = objectQueryAt(timeline.revisions, view);
  const draw: Draw = (body) => (
    <>
      {view.revision === undefined && Date.parse(body.revision.at) > (view.cursor ?? Infinity) && (
        <p className="border-b bg-warn-soft px-4 py-2 text-warn">
          Crosscheck has no copy from the time of the cursor. This is the earliest that it has.
        </p>
      )}
      <MergeNote revision={body.revision} cursor={view.cursor} now={shown.now} />
      {children(body)}
    </>
  );
  if (object && object.revision.number === wanted.revision) return draw(object);
  return (
    <StoredBody id={resource.id} wanted={wanted}>
      {draw}
    </StoredBody>
  );
}
