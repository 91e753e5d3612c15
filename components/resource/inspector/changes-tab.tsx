import clsx from 'clsx';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Moment } from '@/components/ui/time';
import type { ApiRevision, ObjectAt } from '@/lib/api/resource';
import { counted } from '@/lib/text/wording';
import { objectQueryAt } from '@/lib/timeline/cursor';
import { toComparableYaml } from '@/lib/timeline/yaml-diff';
import type { Shown } from '../live-resource';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';
import { Diff } from './diff';
import { RevisionBody } from './revision-body';
import { ScrollList } from './scroll-list';

const CERTAINTY_NOTES = {
  observed: "This writer's entry in managedFields changed with this revision.",
  inferred:
    'Crosscheck did not watch this happen. It may be several changes, whose writers come from managedFields.',
  unknown: 'The change left no trace of its writer. The audit log may have one.',
};

function Writer({ writer }: Pick<ApiRevision, 'writer'>): ReactNode {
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

function Change({ body, now }: { body: ObjectAt; now: number }): ReactNode {
  const { revision, previous, object } = body;
  const before = useMemo(() => previous && toComparableYaml(previous), [previous]);
  const after = useMemo(() => toComparableYaml(object), [object]);
  if (before === null) {
    return (
      <p className="px-4 py-3 text-muted">
        This is the earliest copy that Crosscheck has, so there is nothing to compare it with.
      </p>
    );
  }
  return (
    <>
      <div className="px-4 py-2 text-xs">
        <p className="flex flex-wrap items-center gap-x-2 text-sm">
          <Moment at={revision.at} now={now} />
          <Writer writer={revision.writer} />
        </p>
        <p className="text-faint">{CERTAINTY_NOTES[revision.writer.certainty]}</p>
      </div>
      <Diff before={before} after={after} />
    </>
  );
}

export default function ChangesTab({ shown, axis }: { shown: Shown; axis: PageAxis }): ReactNode {
  const { view } = useResourceView();
  const { revisions } = shown.timeline;
  const newestFirst = useMemo(() => revisions.toReversed(), [revisions]);
  const wanted = objectQueryAt(revisions, view);
  const chosen = revisions.find(({ number }) => number === wanted.revision);
  const focus = chosen ? newestFirst.indexOf(chosen) : newestFirst.length - 1;
  return (
    <div className="grid grid-cols-1 max-md:divide-y md:grid-cols-[19rem_minmax(0,1fr)] md:divide-x">
      <ScrollList
        label="Changes"
        items={newestFirst}
        keyOf={({ number }) => number}
        focus={focus}
        follows={`${view.cursor} ${view.revision}`}
        className="max-h-56 md:max-h-144"
      >
        {(revision) => (
          <button
            type="button"
            aria-pressed={revision === chosen}
            onClick={() => axis.setCursor(Date.parse(revision.at), { revision: revision.number })}
            className={clsx(
              'block w-full px-4 py-2 text-left text-xs -outline-offset-2',
              revision === chosen ? 'bg-accent-soft' : 'hover:bg-sunken',
            )}
          >
            <span className="flex items-center justify-between gap-2">
              <Writer writer={revision.writer} />
              <span className="shrink-0 text-muted">
                <Moment at={revision.at} now={axis.now} />
              </span>
            </span>
            <span className="line-clamp-2 font-mono text-2xs text-muted wrap-anywhere">
              {revision.fields.join(', ') || 'First seen'}
            </span>
            {!!revision.merged?.changes && (
              <span className="block text-2xs text-warn">
                {counted(revision.merged.changes + 1, 'change')} merged
              </span>
            )}
          </button>
        )}
      </ScrollList>
      <div role="group" aria-label="Difference" tabIndex={0} className="max-h-144 overflow-y-auto">
        <RevisionBody shown={shown}>{(body) => <Change body={body} now={axis.now} />}</RevisionBody>
      </div>
    </div>
  );
}
