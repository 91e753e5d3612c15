import type { FrozenResource } from '@/lib/api/snapshots';
import type { Time } from '@/lib/model/time';

/** What a resource page draws, whether it is live or a snapshot. */
export interface Shown extends FrozenResource {
  now: Time;
  isFrozen: boolean;
  /** Log lines and events that exist, but are not among `activity`. */
  withheld: { restricted: number; older: number };
}

export function shownFrozen(content: FrozenResource): Shown {
  const now = Date.parse(content.timeline.now);
  return { ...content, now, isFrozen: true, withheld: { restricted: 0, older: 0 } };
}
