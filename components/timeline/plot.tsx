import clsx from 'clsx';
import { useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ReactNode, RefObject } from 'react';
import { useZone } from '@/components/ui/preferences';
import type { Zone } from '@/lib/dashboard/preferences';
import type { Time } from '@/lib/model/time';
import { formatDateTime } from '@/lib/text/clock-time';
import type { Chart, Lane } from '@/lib/timeline/chart';
import { shortMoment } from '@/lib/timeline/clock';
import { gapAt, momentsOf, stretchAt } from '@/lib/timeline/cursor';
import { clampTime, contains, fractionAt, timeAt } from '@/lib/timeline/range';
import { layOutScene, percent, placeOf } from '@/lib/timeline/scene';
import { handleKey } from './axis-controls';
import type { AxisControls } from './axis-controls';
import { Backdrop } from './backdrop';
import { HoverCard } from './hover-card';
import { LaneRow } from './lane-row';
import { useGestures, useWheel } from './use-gestures';

const BEFORE_MEASURING = 800;

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(BEFORE_MEASURING);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry && entry.contentRect.width > 0) setWidth(entry.contentRect.width);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

interface TimeMarkerProps {
  left: number;
  label: string;
  /** True for the cursor, and false for the line that follows the mouse. */
  isCursor?: boolean;
}

function TimeMarker({ left, label, isCursor }: TimeMarkerProps): ReactNode {
  return (
    <div
      className={clsx('absolute top-0.5 bottom-0 z-4 w-px', isCursor ? 'bg-accent' : 'bg-faint')}
      style={{ left: percent(left) }}
    >
      {/* Shifted by its own place on the axis, so that it never sticks out at either end. */}
      <span
        className={clsx(
          'absolute rounded px-1.5 text-2xs leading-5 font-medium whitespace-nowrap tabular-nums',
          isCursor ? 'bg-accent text-on-accent' : 'bg-ink text-surface',
        )}
        style={{ translate: percent(-left) }}
      >
        {label}
      </span>
    </div>
  );
}

function groupOf({ kind, shape }: Lane): string {
  if (kind === 'reported' || kind === 'finding') return 'verdict';
  return shape;
}

/** What a screen reader says at each step of the cursor. */
function describe(chart: Chart, time: Time, zone: Zone): string {
  const values = chart.lanes.flatMap((lane) => {
    const stretch = lane.shape === 'stretches' && stretchAt(lane.stretches, time);
    return stretch ? [`${lane.label}: ${stretch.text}`] : [];
  });
  const caveat = gapAt(chart, time) ? ['Not observed'] : [];
  return [formatDateTime(time, zone), ...caveat, ...values].join('. ');
}

interface Props {
  chart: Chart;
  axis: AxisControls;
  label: string;
  /** The id of the text that explains the keys. */
  hintId: string;
}

export function Plot({ chart, axis, label, hintId }: Props): ReactNode {
  const { range, cursor, now } = axis;
  const plot = useRef<HTMLDivElement>(null);
  const track = useRef<HTMLDivElement>(null);
  const zone = useZone();
  const pixels = useWidth(track);
  const moments = useMemo(() => momentsOf(chart), [chart]);
  const scene = useMemo(
    () => layOutScene(chart, { range, pixels, zone, now }),
    [chart, range, pixels, zone, now],
  );
  const { handlers, hover, selection } = useGestures(track, axis, moments);
  useWheel(plot, track, axis);

  const spoken = cursor ?? Math.min(range.to, now);
  return (
    <div
      ref={plot}
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-describedby={hintId}
      aria-valuemin={range.from}
      aria-valuemax={range.to}
      aria-valuenow={clampTime(range, spoken)}
      aria-valuetext={describe(chart, spoken, zone)}
      onKeyDown={(event) => handleKey(event, axis, moments)}
      {...handlers}
      className="relative z-0 cursor-crosshair touch-pan-y rounded-xs pt-7 pb-1 text-xs outline-offset-4 select-none [--label:0px] sm:[--label:10rem] lg:[--label:15rem]"
    >
      <div ref={track} className="pointer-events-none absolute inset-y-0 right-0 left-(--label)">
        <Backdrop scene={scene} pixels={pixels} />
        {cursor !== undefined && contains(range, cursor) && (
          <TimeMarker
            isCursor
            left={fractionAt(range, cursor)}
            label={shortMoment(cursor, zone, now)}
          />
        )}
        {hover && (
          <>
            <TimeMarker
              left={hover.left}
              label={shortMoment(timeAt(range, hover.left), zone, now)}
            />
            <HoverCard chart={chart} hover={hover} axis={axis} pixels={pixels} />
          </>
        )}
        {selection && (
          <div
            className="absolute inset-y-0 z-4 border-x border-accent bg-accent/15"
            style={placeOf(selection)}
          />
        )}
      </div>
      {scene.rows.map((row, index) => {
        const above = scene.rows[index - 1];
        const startsGroup = !!above && groupOf(above.lane) !== groupOf(row.lane);
        return <LaneRow key={row.lane.key} row={row} pixels={pixels} startsGroup={startsGroup} />;
      })}
    </div>
  );
}
