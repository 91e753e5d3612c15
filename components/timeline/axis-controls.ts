import type { Time } from '@/lib/model/time';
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
