import { Component } from 'react';
import type { ReactNode, RefObject } from 'react';

interface Props {
  box: RefObject<HTMLElement | null>;
  children: ReactNode;
}

/** Where the focused element was: from the top of the window, and from the top of the box. */
type Place = { element: Element; top: number; inBox: number } | null;

const topOf = (element: Element): number => element.getBoundingClientRect().top;

/**
 * Scrolls so that what has the focus in `box` stays where it is as rows arrive above it. This is a
 * class because no hook can measure the page just before React changes it.
 */
export class KeepFocusStill extends Component<Props> {
  override getSnapshotBeforeUpdate(): Place {
    const [box, element] = [this.props.box.current, document.activeElement];
    if (!element || !box?.contains(element)) return null;
    const { top, bottom } = element.getBoundingClientRect();
    const frame = box.getBoundingClientRect();
    const isInSight = bottom > Math.max(0, frame.top) && top < Math.min(innerHeight, frame.bottom);
    return isInSight ? { element, top, inBox: top - frame.top } : null;
  }

  override componentDidUpdate(_props: Props, _state: unknown, before: Place): void {
    const box = this.props.box.current;
    if (!box || !before?.element.isConnected) return;
    // Setting the position at all would cut short a scroll that the reader has begun.
    const inBox = topOf(before.element) - topOf(box) - before.inBox;
    if (Math.abs(inBox) >= 1) box.scrollTop += inBox;
    // A short list grows and has nothing to scroll, so the page makes up the rest.
    const rest = topOf(before.element) - before.top;
    if (Math.abs(rest) < 1) return;
    // Beside a taller panel, the list can grow without giving the page any more room to scroll.
    document.body.style.minHeight = `${Math.max(0, scrollY + rest) + innerHeight}px`;
    window.scrollBy(0, rest);
  }

  override componentWillUnmount(): void {
    document.body.style.minHeight = '';
  }

  override render(): ReactNode {
    return this.props.children;
  }
}
