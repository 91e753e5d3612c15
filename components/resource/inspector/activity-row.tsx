import clsx from 'clsx';
import { Fragment, useMemo } from 'react';
import type { ReactNode } from 'react';
import { Moment } from '@/components/ui/time';
import { TEXT } from '@/components/ui/tones';
import { LEVEL_HUES } from '@/lib/dashboard/hues';
import { formatCount } from '@/lib/text/wording';
import { timeAtCursor, wordingsOf } from '@/lib/timeline/activity-groups';
import type { ActivityGroup } from '@/lib/timeline/activity-groups';
import { gistOf } from '@/lib/timeline/gist';
import { contains } from '@/lib/timeline/range';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';

const LEVELS = { error: 'Error', warning: 'Warning', info: 'Info' };
const MOST_WORDINGS = 10;

interface Props {
  group: ActivityGroup;
  isSelected: boolean;
  axis: PageAxis;
}

export function ActivityRow({ group, isSelected, axis }: Props): ReactNode {
  const { change } = useResourceView();
  const { key, latest, count, from } = group;
  const gist = gistOf(latest);
  const at = timeAtCursor(latest, axis.cursor);
  const wordings = useMemo(() => wordingsOf(group), [group]);
  const isAtCursor = axis.cursor !== undefined && contains(group, axis.cursor);
  const isLater = axis.cursor !== undefined && from > axis.cursor;
  const toggle = (): void =>
    isSelected ? change({ evidence: undefined }) : axis.setCursor(at, { evidence: key });
  return (
    <button
      type="button"
      aria-pressed={isSelected}
      onClick={toggle}
      className={clsx(
        'block w-full px-4 py-2 text-left text-xs -outline-offset-2 select-text',
        isSelected ? 'bg-accent-soft' : 'hover:bg-sunken',
        isAtCursor && 'shadow-[inset_2px_0_var(--color-accent)]',
      )}
    >
      <span className="flex flex-wrap items-baseline gap-x-2 text-faint">
        <span className={clsx('font-medium', TEXT[LEVEL_HUES[latest.level]])}>
          {LEVELS[latest.level]} {latest.source}
        </span>
        <span className="text-muted">
          <Moment at={at} now={axis.now} />
        </span>
        {count > 1 && (
          <span>
            {formatCount(count)} times since <Moment at={from} now={axis.now} />
          </span>
        )}
        {wordings.length > 1 && <span>in {formatCount(wordings.length)} wordings</span>}
        {isAtCursor && <span className="font-medium text-accent">at the cursor</span>}
        {isLater && <span>after the cursor</span>}
        <span className={clsx('min-w-0 sm:ml-auto', isSelected ? 'wrap-anywhere' : 'truncate')}>
          {latest.origin}
        </span>
      </span>
      <span
        className={clsx(
          'mt-0.5 font-mono wrap-anywhere whitespace-pre-wrap',
          isSelected ? 'block' : 'line-clamp-3',
          isLater && 'text-faint',
        )}
      >
        {gist}
      </span>
      {isSelected && !gist.includes(latest.text) && (
        <span className="mt-1.5 block rounded border bg-surface px-2 py-1.5 font-mono text-muted wrap-anywhere whitespace-pre-wrap">
          {latest.text}
        </span>
      )}
      {isSelected && wordings.length > 1 && (
        <span className="mt-1.5 grid grid-cols-[auto_auto_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-muted">
          {wordings.slice(0, MOST_WORDINGS).map((wording) => (
            <Fragment key={wording.text}>
              <Moment at={wording.to} now={axis.now} />
              <span className="text-right tabular-nums">×{formatCount(wording.count)}</span>
              <span className="font-mono wrap-anywhere">{wording.text}</span>
            </Fragment>
          ))}
          {wordings.length > MOST_WORDINGS && (
            <span className="col-span-3 text-faint">Search or zoom in to see the older ones.</span>
          )}
        </span>
      )}
    </button>
  );
}
