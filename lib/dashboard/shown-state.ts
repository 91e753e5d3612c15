import type { Filter } from '@/lib/api/queries';
import type { ApiPending } from '@/lib/api/resource';
import { formatDuration, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { ReportedState } from '@/lib/model/verdict';
import { STATE_LABELS } from '@/lib/text/wording';

/**
 * The screens split two of the reported states. A resource that reports ready is `pending` while a
 * contradiction is in its grace period, and one with no status by design is `configuration`.
 */
export type ShownState = ReportedState | 'pending' | 'configuration';

/** Worst first, each with the filter that lists it. */
export const STATE_FILTERS: Record<ShownState, Filter> = {
  failed: { state: 'failed' },
  pending: { state: 'ready', pending: true },
  progressing: { state: 'progressing' },
  deleting: { state: 'deleting' },
  unknown: { state: 'unknown', configuration: false },
  suspended: { state: 'suspended' },
  ready: { state: 'ready', pending: false },
  configuration: { configuration: true },
};

export const SHOWN_STATES = Object.keys(STATE_FILTERS) as ShownState[];

export const SHOWN_STATE_LABELS: Record<ShownState, string> = {
  ...STATE_LABELS,
  pending: 'Pending',
  configuration: 'Configuration',
};

/** A resource from a list, which has `pending`, or one's relative, which has `isPending`. */
export interface Stated {
  reported: ReportedState;
  isConfiguration?: boolean;
  pending?: ApiPending[];
  isPending?: boolean;
}

export function shownState({ reported, isConfiguration, pending, isPending }: Stated): ShownState {
  if (reported === 'unknown' && isConfiguration) return 'configuration';
  return reported === 'ready' && (isPending || pending?.length) ? 'pending' : reported;
}

/** The soonest first. */
export function pendingOf({ pending = [] }: Stated): ApiPending[] {
  return pending.toSorted((a, b) => Date.parse(a.dueAt) - Date.parse(b.dueAt));
}

/** "due in 3 min" */
export function dueText({ dueAt }: ApiPending, now: Time): string {
  const left = Date.parse(dueAt) - now;
  if (left <= 0) return 'due now';
  return `due in ${left < HOUR ? `${Math.ceil(left / MINUTE)} min` : formatDuration(left)}`;
}
