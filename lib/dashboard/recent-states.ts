import type { StoredResource } from '@/lib/api/resource';
import { HOUR } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ReportedState } from '@/lib/model/verdict';

const WINDOW = HOUR;

/** `start` and `end` run from 0, an hour ago, to 1, the present. */
export interface Stretch {
  state: ReportedState;
  start: number;
  end: number;
}

export function placeInLastHour(time: string, present: Time): number {
  return Math.min(1, Math.max(0, 1 - (present - Date.parse(time)) / WINDOW));
}

/** `endedAt` is when the resource was deleted, or its cluster was last seen. */
export function recentStretches(
  recent: StoredResource['recent'],
  endedAt: string | undefined,
  present: Time,
): Stretch[] {
  const stretches = recent.map(({ state, from }, index) => {
    const to = recent[index + 1]?.from ?? endedAt;
    return {
      state,
      start: placeInLastHour(from, present),
      end: to ? placeInLastHour(to, present) : 1,
    };
  });
  return stretches.filter(({ end }) => end > 0);
}
