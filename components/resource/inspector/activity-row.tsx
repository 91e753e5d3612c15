import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TEXT } from '@/components/ui/tones';
import { LEVEL_HUES } from '@/lib/dashboard/hues';
import type { ActivityGroup } from '@/lib/timeline/activity-groups';
import { gistOf } from '@/lib/timeline/gist';
import { contains } from '@/lib/timeline/range';
import { formatCount } from '@/lib/text/wording';
import { Moment } from '../moment';
import type { PageAxis } from '../use-axis';
import { useResourceView } from '../view-context';

const LEVELS = { error: 'Error', warning: 'Warning', info: 'Info' };

export function ActivityRow({ group, axis }: { group: ActivityGroup; axis: PageAxis }): ReactNode {
  const { view, change } = useResourceView();
  const { key, latest, count, from, to } = group;
  const gist = gistOf(latest);
  const isSelected = view.evidence === key;
  const isAtCursor = axis.cursor !== undefined && contains(group, axis.cursor);
  const isLater = axis.cursor !== undefined && from > axis.cursor;
  const toggle = (): void =>
    isSelected ? change({ evidence: undefined }) : axis.setCursor(to, { evidence: key });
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
          <Moment at={to} now={axis.now} />
        </span>
        {count > 1 && (
          <span>
            {formatCount(count)} times since <Moment at={from} now={axis.now} />
          </span>
        )}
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
    </button>
  );
}
