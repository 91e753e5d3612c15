import type { KeyboardEvent } from 'react';
import type { Time } from '@/lib/model/time';
import { momentAfter, momentBefore } from '@/lib/timeline/cursor';
import { contains, fractionAt, pan, zoom } from '@/lib/timeline/range';
import type { TimeRange } from '@/lib/timeline/range';

/** The one axis and the one cursor that every plot on a page shares. */
export interface AxisControls {
  range: TimeRange;
  /** All that is known, with margins. */
  whole: TimeRange;
  /** False while the range is the default, which follows the present. */
  isPinned: boolean;
  now: Time;
  cursor: Time | undefined;
  /** Undefined goes back to the default. */
  setRange(range: TimeRange | undefined): void;
  setCursor(cursor: Time | undefined): void;
}

const PAN_STEP = 0.2;

/** Zooms about the cursor, or else about the right edge, where the latest events are. */
export function zoomStep({ range, cursor, setRange }: AxisControls, direction: 'in' | 'out'): void {
  const anchor = cursor !== undefined && contains(range, cursor) ? fractionAt(range, cursor) : 0.98;
  setRange(zoom(range, direction === 'in' ? 0.5 : 2, anchor));
}

export function handleKey(event: KeyboardEvent, axis: AxisControls, moments: Time[]): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { range, cursor, now, setCursor, setRange } = axis;
  const start = cursor ?? Math.min(range.to, now) + 1;
  const moves: Record<string, () => void> = {
    ArrowLeft: () => setCursor(momentBefore(moments, start) ?? cursor),
    ArrowRight: () => setCursor(momentAfter(moments, start) ?? cursor),
    Home: () => setCursor(moments[0]),
    End: () => setCursor(moments.at(-1)),
    Escape: () => setCursor(undefined),
    '+': () => zoomStep(axis, 'in'),
    '=': () => zoomStep(axis, 'in'),
    '-': () => zoomStep(axis, 'out'),
    '0': () => setRange(undefined),
  };
  const shifted: Record<string, () => void> = {
    ArrowLeft: () => setRange(pan(range, -PAN_STEP)),
    ArrowRight: () => setRange(pan(range, PAN_STEP)),
  };
  const action = (event.shiftKey && shifted[event.key]) || moves[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
