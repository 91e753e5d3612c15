import clsx from 'clsx';
import { Link2, TriangleAlert } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import { memo } from 'react';
import type { ReactNode } from 'react';
import { SOFT, SOLID, TEXT } from '@/components/ui/tones';
import type { Hue } from '@/lib/dashboard/hues';
import type { Bar } from '@/lib/timeline/bars';
import type { Lane } from '@/lib/timeline/chart';
import { percent, placeOf } from '@/lib/timeline/scene';
import type { Row } from '@/lib/timeline/scene';

/** In pixels. A narrower bar has no room for words, so it is filled in to be seen. */
const NARROWEST_WITH_TEXT = 22;
const ROOM_FOR_ELLIPSIS = 64;
const ROOM_FOR_COUNT = 48;

const OUTLINES: Record<Hue, string> = {
  good: 'border-good-solid inset-ring-good-solid/30',
  busy: 'border-busy-solid inset-ring-busy-solid/30',
  warn: 'border-warn-solid inset-ring-warn-solid/40',
  bad: 'border-bad-solid inset-ring-bad-solid/40',
  neutral: 'border-neutral-solid inset-ring-neutral-solid/30',
};

const ICONS: Partial<Record<Lane['kind'], LucideIcon>> = {
  finding: TriangleAlert,
  reference: Link2,
};

function StretchBar({ bar, pixels }: { bar: Bar; pixels: number }): ReactNode {
  if (bar.width * pixels < NARROWEST_WITH_TEXT) {
    const look = clsx('absolute inset-y-0 z-1 min-w-0.5', SOLID[bar.tone]);
    return <div data-bar className={look} style={placeOf(bar)} />;
  }
  const fit =
    bar.width * pixels < ROOM_FOR_ELLIPSIS
      ? 'overflow-hidden pl-1 whitespace-nowrap'
      : 'truncate px-1.5';
  const look = [SOFT[bar.tone], TEXT[bar.tone], OUTLINES[bar.tone]];
  return (
    <div
      data-bar
      className={clsx('absolute inset-y-0 rounded-r-xs border-l-2 inset-ring', look)}
      style={placeOf(bar)}
    >
      <span className={clsx('relative z-3 block leading-5.5 font-medium', fit)}>{bar.text}</span>
    </div>
  );
}

function Mark({ bar, others, pixels }: { bar: Bar; others: Bar[]; pixels: number }): ReactNode {
  const start = bar.left - ROOM_FOR_COUNT / pixels;
  const isCrowded = (other: Bar): boolean =>
    other !== bar && other.left <= bar.left && other.left + other.width > start;
  const showsCount = bar.count > 1 && start > 0 && !others.some(isCrowded);
  return (
    <>
      <div
        data-bar
        className={clsx(
          'absolute inset-y-1.5 z-3 min-w-1 -translate-x-0.5 rounded-xs',
          SOLID[bar.tone],
        )}
        style={placeOf(bar)}
      />
      {showsCount && (
        <span
          className="absolute z-3 pr-1.5 text-2xs leading-5.5 text-muted"
          style={{ right: percent(1 - bar.left) }}
        >
          {bar.text}
        </span>
      )}
    </>
  );
}

interface Props {
  row: Row;
  pixels: number;
  startsGroup: boolean;
}

export const LaneRow = memo(function LaneRow({ row, pixels, startsGroup }: Props): ReactNode {
  const { lane, bars, caption } = row;
  const Icon = ICONS[lane.kind];
  return (
    <div
      data-lane={lane.key}
      className={clsx(
        'grid grid-cols-1 items-center py-[3px] sm:grid-cols-[var(--label)_minmax(0,1fr)]',
        startsGroup && 'mt-1 border-t pt-[7px]',
      )}
    >
      <div
        title={lane.label}
        className={clsx(
          'relative z-3 flex items-center gap-1.5 sm:pr-3',
          lane.kind === 'reported' ? 'font-semibold' : 'text-muted',
        )}
      >
        {Icon && <Icon aria-hidden className="size-3 shrink-0" />}
        <span className="truncate">{lane.label}</span>
      </div>
      <div className="relative h-5.5 overflow-x-clip">
        {bars.map((bar, index) =>
          lane.shape === 'stretches' ? (
            <StretchBar key={index} bar={bar} pixels={pixels} />
          ) : (
            <Mark key={index} bar={bar} others={bars} pixels={pixels} />
          ),
        )}
        {caption && (
          <span
            className={clsx(
              'absolute z-3 truncate pr-1.5 text-right leading-5.5 font-medium',
              TEXT[caption.tone],
            )}
            style={placeOf(caption)}
          >
            {caption.text}
          </span>
        )}
        {bars.length === 0 && (
          <span className="relative z-3 px-2 text-2xs leading-5.5 text-faint">
            {(lane.shape === 'occurrences' && lane.ifEmpty) || 'Nothing in this range'}
          </span>
        )}
      </div>
    </div>
  );
});
