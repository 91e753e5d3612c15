import clsx from 'clsx';
import type { ReactNode } from 'react';
import { useZone } from '@/components/ui/preferences';
import { TEXT } from '@/components/ui/tones';
import { formatDuration } from '@/lib/model/time';
import type { Chart, Occurrence, Stretch } from '@/lib/timeline/chart';
import { shortMoment } from '@/lib/timeline/clock';
import { gapAt, stretchAt } from '@/lib/timeline/cursor';
import { lengthOf, overlaps, timeAt } from '@/lib/timeline/range';
import { percent } from '@/lib/timeline/scene';
import type { AxisControls } from './axis-controls';
import { SNAP_PIXELS } from './use-gestures';
import type { Hover } from './use-gestures';

const MOST_OCCURRENCES = 3;

function StretchDetails({ stretch, now }: { stretch: Stretch; now: number }): ReactNode {
  const zone = useZone();
  const { from, to, tone, text, message, writer } = stretch;
  const end = to === Infinity ? 'now' : shortMoment(to, zone, now);
  return (
    <div>
      <p className={clsx('font-medium', TEXT[tone])}>{text}</p>
      {message && <p className="line-clamp-4">{message}</p>}
      <p className="text-faint">
        {shortMoment(from, zone, now)} – {end} · {formatDuration(Math.min(to, now) - from)}
        {writer && ` · by ${writer}`}
      </p>
    </div>
  );
}

function OccurrenceDetails({ occurrences }: { occurrences: Occurrence[] }): ReactNode {
  const more = occurrences.length - MOST_OCCURRENCES;
  return (
    <>
      {occurrences.slice(-MOST_OCCURRENCES).map(({ text, tone, count }, index) => (
        <p key={index} className={clsx('line-clamp-3 font-mono', TEXT[tone])}>
          {count > 1 && `×${count} `}
          {text}
        </p>
      ))}
      {more > 0 && <p className="text-faint">and {more} more</p>}
    </>
  );
}

interface Props {
  chart: Chart;
  hover: Hover;
  axis: AxisControls;
  pixels: number;
}

export function HoverCard({ chart, hover, axis, pixels }: Props): ReactNode {
  const lane = chart.lanes.find(({ key }) => key === hover.lane);
  const time = timeAt(axis.range, hover.left);
  if (!lane || time > axis.now) return null;

  const reach = (lengthOf(axis.range) * SNAP_PIXELS) / pixels;
  const near = { from: time - reach, to: time + reach };
  const stretch = lane.shape === 'stretches' ? stretchAt(lane.stretches, time) : undefined;
  const occurrences =
    lane.shape === 'occurrences' ? lane.occurrences.filter((item) => overlaps(item, near)) : [];
  const gap = gapAt(chart, time);
  if (!stretch && !gap && occurrences.length === 0) return null;
  return (
    <div
      className="absolute z-10 grid w-max max-w-[min(24rem,100%)] gap-1 rounded-lg border border-line-strong bg-surface px-3 py-2 shadow-overlay wrap-anywhere"
      style={{ left: percent(hover.left), top: hover.top + 20, translate: percent(-hover.left) }}
    >
      <p className="font-semibold">{lane.label}</p>
      {stretch && <StretchDetails stretch={stretch} now={axis.now} />}
      <OccurrenceDetails occurrences={occurrences} />
      {gap && <p className="border-t pt-1 text-muted">Not observed. {gap.why}</p>}
    </div>
  );
}
