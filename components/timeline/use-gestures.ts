import { useRef, useState } from 'react';
import type { DOMAttributes, PointerEvent, RefObject } from 'react';
import type { Time } from '@/lib/model/time';
import { snap } from '@/lib/timeline/cursor';
import { followPointers, lengthOf, timeAt } from '@/lib/timeline/range';
import type { Extent, Travel, TimeRange } from '@/lib/timeline/range';
import type { AxisControls } from './axis-controls';

export interface Hover {
  /** A fraction of the axis. */
  left: number;
  /** Pixels from the top of the plot. */
  top: number;
  lane: string | undefined;
}

interface Gesture {
  range: TimeRange;
  pointers: Map<number, Travel>;
  selects: boolean;
  hasMoved: boolean;
}

interface Gestures {
  handlers: DOMAttributes<HTMLElement>;
  hover: Hover | undefined;
  selection: Extent | undefined;
}

/** In pixels. A hand that moves less than this has clicked. */
const SLOP = 5;
export const SNAP_PIXELS = 6;

const clamp = (fraction: number): number => Math.min(1, Math.max(0, fraction));
const laneUnder = ({ target }: PointerEvent): string | undefined =>
  (target as Element).closest<HTMLElement>('[data-lane]')?.dataset.lane;

function extentBetween({ start, current }: Travel): Extent {
  const width = Math.abs(clamp(current) - start);
  return { left: Math.min(start, clamp(current)), width };
}

/** A click sets the cursor, a drag pans, a pinch zooms, and a drag along the axis selects. */
export function useGestures(
  track: RefObject<HTMLElement | null>,
  axis: AxisControls,
  moments: Time[],
): Gestures {
  const active = useRef<Gesture>(undefined);
  const [hover, setHover] = useState<Hover>();
  const [selection, setSelection] = useState<Extent>();

  function locate({ clientX, clientY }: PointerEvent): {
    left: number;
    top: number;
    pixels: number;
  } {
    const box = track.current?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
    return { left: (clientX - box.left) / box.width, top: clientY - box.top, pixels: box.width };
  }

  function onPointerDown(event: PointerEvent<HTMLElement>): void {
    const { left } = locate(event);
    if (event.button !== 0 || left < 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    // A second finger starts afresh from where the first one is now.
    const pointers = new Map([[event.pointerId, { start: left, current: left }]]);
    for (const [id, { current }] of active.current?.pointers ?? []) {
      pointers.set(id, { start: current, current });
    }
    const isPinch = pointers.size > 1;
    const selects = event.pointerType === 'mouse' && (event.shiftKey || !laneUnder(event));
    active.current = { range: axis.range, pointers, selects, hasMoved: isPinch };
  }

  function onPointerMove(event: PointerEvent<HTMLElement>): void {
    const { left, top, pixels } = locate(event);
    const gesture = active.current;
    const travel = gesture?.pointers.get(event.pointerId);
    if (!gesture || !travel) {
      const isHovering = event.pointerType === 'mouse' && left >= 0 && left <= 1;
      setHover(isHovering ? { left, top, lane: laneUnder(event) } : undefined);
      return;
    }
    travel.current = left;
    gesture.hasMoved ||= Math.abs(left - travel.start) * pixels > SLOP;
    if (!gesture.hasMoved) return;
    setHover(undefined);
    if (gesture.selects) setSelection(extentBetween(travel));
    else axis.setRange(followPointers(gesture.range, [...gesture.pointers.values()]));
  }

  function finish(): void {
    active.current = undefined;
    setSelection(undefined);
  }

  function onPointerUp(event: PointerEvent<HTMLElement>): void {
    const gesture = active.current;
    const travel = gesture?.pointers.get(event.pointerId);
    finish();
    if (!gesture || !travel) return;
    const { range } = gesture;
    if (!gesture.hasMoved) {
      const reach = (lengthOf(range) * SNAP_PIXELS) / locate(event).pixels;
      axis.setCursor(Math.min(axis.now, snap(moments, timeAt(range, travel.start), reach)));
    } else if (gesture.selects) {
      const { left, width } = extentBetween(travel);
      axis.setRange({ from: timeAt(range, left), to: timeAt(range, left + width) });
    }
  }

  const handlers = {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel: finish,
    onPointerLeave: () => setHover(undefined),
  };
  return { handlers, hover, selection };
}
