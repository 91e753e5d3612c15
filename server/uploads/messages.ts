import type { UploadLimits } from '@/server/config/config';
import type { JudgingFlags } from '@/server/config/flags';
import type { StoreLocation } from '@/server/store/store';

export interface UploadPlan {
  flags: JudgingFlags;
  location: StoreLocation;
  limits: UploadLimits;
}

/** The one message that a reading process gets. The file follows on its standard input. */
export interface UploadJob extends UploadPlan {
  name: string;
  owner: string | null;
}

export interface Refusal {
  type: 'refused';
  /** The HTTP status. */
  status: number;
  why: string;
}

export type UploadOutcome = { type: 'stored'; keys: string[] } | Refusal;

/** `storing` comes first, so that what was stored can be removed however the process ends. */
export type UploadMessage = { type: 'storing'; keys: string[] } | UploadOutcome;
