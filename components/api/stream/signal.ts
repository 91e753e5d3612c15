import type { Change } from '@/lib/api/overview';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** What the tab that holds the stream tells itself and the others. */
export type Signal =
  | { type: 'opened' }
  | { type: 'alive' }
  | { type: 'change'; change: Change }
  | { type: 'lost'; since: Time };

/** The server pings every 10 seconds, so this is two pings missed. */
export const SILENCE_LIMIT = 25 * SECOND;
