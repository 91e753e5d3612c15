import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { DOMAttributes, PointerEvent, RefObject } from 'react';
import type { Time } from '@/lib/model/time';
import { snap } from '@/lib/timeline/cursor';
import { followPointers, lengthOf, pan, timeAt, zoom } from '@/lib/timeline/range';
import type { Extent, TimeRange, Travel } from '@/lib/timeline/range';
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

/** A pointer that moves fewer pixels than this has clicked, and not dragged. */
const SLOP = 5;
export const SNAP_PIXELS = 6;

const clamp = (fraction: number): number => Math.min(1, Math.max(0, fraction));
const laneUnder = ({ target }: PointerEvent): string | undefined =>
  (target as Element).closest<HTMLElement>('[data-lane]')?.dataset.lane;

function extentBetween({ start, current }: Travel): Extent {
  const width = Math.abs(clamp(current) - start);
  return { left: Math.min(start, clamp(current)), width };
}

/**
 * A click sets the cursor, a drag pans, a pinch zooms, and a drag along the axis selects a range.
 *
 * d3-zoom is not used. It cancels every touch move of a gesture, so on a phone, where the timeline
 * fills the screen, the page could not be scrolled. It also has no sideways scrolling and no
 * selection, and keeps a transform of its own that would have to be kept in step with the URL.
 */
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

/** A mouse reports a hundred pixels a notch and a pinch a few, so one step is capped. */
const LARGEST_STEP = 40;
const ZOOM_PER_PIXEL = 0.01;

/** Ctrl, ⌘ or a pinch zooms, and a sideways scroll pans. A plain one still scrolls the page. */
export function useWheel(
  plot: RefObject<HTMLElement | null>,
  track: RefObject<HTMLElement | null>,
  { range, setRange }: AxisControls,
): void {
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const box = track.current?.getBoundingClientRect();
    if (!box) return;
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey) {
      const step = Math.max(-LARGEST_STEP, Math.min(LARGEST_STEP, event.deltaY));
      const anchor = Math.max(0, (event.clientX - box.left) / box.width);
      setRange(zoom(range, Math.exp(step * ZOOM_PER_PIXEL), anchor));
    } else if (isSideways || event.shiftKey) {
      setRange(pan(range, (isSideways ? event.deltaX : event.deltaY) / box.width));
    } else return;
    event.preventDefault();
  });

  // React's own wheel listener is passive, and so cannot stop the browser from zooming the page.
  useEffect(() => {
    const element = plot.current;
    const listener = (event: WheelEvent): void => onWheel(event);
    element?.addEventListener('wheel', listener, { passive: false });
    return () => element?.removeEventListener('wheel', listener);
  }, [plot]);
}
