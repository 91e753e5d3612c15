import type { Time } from '@/lib/model/time';
import type { ServeFlags } from '@/server/config/flags';
import type { StoreLocation } from '@/server/store/store';

/** What the collector thread is started with. */
export interface CollectorPlan {
  flags: ServeFlags;
  location: StoreLocation;
  demo: boolean;
}

/** Why nothing new is being stored for a source. */
export interface Trouble {
  since: Time;
  why: string;
}

/** What the collector thread tells the main one. The only message back is to stop. */
export type CollectorMessage =
  | { type: 'started'; clusters: string[] }
  | { type: 'refused'; why: string }
  | { type: 'ready' }
  | { type: 'trouble'; source: string; trouble: Trouble | undefined };
