import type { Time } from '@/lib/model/time';
import type { SourceRow } from '../database/tables';

export const HEARTBEAT_INTERVAL = 5000;
const LONGEST_SILENCE = 4 * HEARTBEAT_INTERVAL;

export const COLLECTOR_SILENT = 'Its collector has stopped reporting';

/** Whether a source that should be current has a collector that no longer commits. */
export function isSilent({ type, state, retired, heartbeat_at }: SourceRow): boolean {
  if (type === 'capture' || state === 'stale' || retired) return false;
  return Date.now() - heartbeat_at > LONGEST_SILENCE;
}

/** A live source's clock goes on between its commits. */
export function presentOf({ type, present, heartbeat_at }: SourceRow): Time {
  const last = present ?? heartbeat_at;
  return type === 'capture' ? last : last + Math.max(0, Date.now() - heartbeat_at);
}
