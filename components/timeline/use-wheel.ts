import { useEffect, useEffectEvent } from 'react';
import type { RefObject } from 'react';
import { pan, zoom } from '@/lib/timeline/range';
import type { AxisControls } from './axis-controls';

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
