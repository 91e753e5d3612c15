import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ChangeIcon, subjectOfChange } from '@/components/changes/cluster-change';
import type { PageAxis } from '@/components/resource/use-axis';
import { Panel } from '@/components/ui/panel';
import { Moment } from '@/components/ui/time';
import type { Diagnosis } from '@/lib/api/problem';
import type { Time } from '@/lib/model/time';
import { spansClusters } from '@/lib/problems/tree';
import { wasDone } from '@/lib/share/report';

const TIME = 'text-left text-xs leading-5 whitespace-nowrap text-muted';

interface Props {
  diagnosis: Diagnosis;
  now: Time;
  /** On a page with a timeline, choosing a time moves the cursor to it. */
  axis?: PageAxis;
  isCapture?: boolean;
}

/** What changed, in order with what went wrong. */
export function Story({ diagnosis: { changes, tree }, now, axis, isCapture }: Props): ReactNode {
  const showsCluster = spansClusters(tree);
  const isUnexplained = !changes.some(wasDone);
  return (
    <Panel title="What changed" note="oldest first">
      <ol
        aria-label="What changed"
        className="grid grid-cols-[auto_auto_minmax(0,1fr)] gap-x-2 px-2 py-2"
      >
        {changes.map((change) => {
          const at = Date.parse(change.at);
          const subject = subjectOfChange(change);
          return (
            <li
              key={change.id}
              className={clsx(
                'col-span-full grid grid-cols-subgrid items-start rounded-md px-2 py-1',
                axis?.cursor === at && 'bg-accent-soft',
              )}
            >
              {axis ? (
                <button
                  type="button"
                  title="Show on the timeline"
                  aria-pressed={axis.cursor === at}
                  onClick={() => axis.setCursor(axis.cursor === at ? undefined : at)}
                  className={`${TIME} hover:underline`}
                >
                  <Moment at={at} now={now} />
                </button>
              ) : (
                <span className={TIME}>
                  <Moment at={at} now={now} />
                </span>
              )}
              <ChangeIcon type={change.type} className="mt-[3px]" />
              <p className="wrap-anywhere">
                <span className="line-clamp-4">{change.text}</span>
                {subject && (
                  <Link
                    href={subject.path}
                    prefetch={false}
                    className="block py-0.5 text-xs text-muted hover:underline"
                  >
                    {subject.label}
                    {showsCluster && ` in ${change.cluster}`}
                  </Link>
                )}
              </p>
            </li>
          );
        })}
      </ol>
      {isUnexplained && (
        <p className="border-t px-4 py-2 text-xs text-faint">
          {isCapture ? 'The capture shows' : 'In what you may read, Crosscheck saw'} no edit,
          deletion or change to a controller in the hour before it began.
          {isCapture && ' Most changes leave no trace in a capture.'}
        </p>
      )}
    </Panel>
  );
}
