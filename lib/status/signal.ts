import type { Tone } from '@/lib/model/history';
import type { Claim, ReportedState } from '@/lib/model/verdict';
import type { Contradiction } from './reading';
import type { Meaning } from './vocabulary';

/** What one field says about the resource. */
export interface Signal {
  state: ReportedState;
  claim: Claim & { field: string };
  meaning?: Meaning;
  /** Progressing, with no time by which it should be over. */
  openEnded?: boolean;
  /** A run that goes on for as long as its work takes. */
  running?: boolean;
  /** A run that is over. */
  finished?: boolean;
  contradictions?: Contradiction[];
}

export const STATE_OF_MEANING: Record<Meaning, ReportedState> = {
  failed: 'failed',
  lacking: 'failed',
  unready: 'progressing',
  busy: 'progressing',
  waiting: 'progressing',
  deleting: 'progressing',
  paused: 'suspended',
  off: 'suspended',
  good: 'ready',
  done: 'ready',
};

export const TONE_OF_STATE: Record<ReportedState, Tone> = {
  failed: 'bad',
  progressing: 'busy',
  deleting: 'busy',
  unknown: 'neutral',
  suspended: 'neutral',
  ready: 'good',
};

const WORST_FIRST: ReportedState[] = ['failed', 'suspended', 'deleting', 'progressing', 'ready'];

/** The first of the worst. Signals that say nothing readable are passed over. */
export function worstOf<S extends Signal>(signals: S[]): S | undefined {
  if (signals.length === 0) return undefined;
  for (const state of WORST_FIRST) {
    const found = signals.find((signal) => signal.state === state);
    if (found) return found;
  }
  return undefined;
}

export const CONVENTIONAL =
  /^(Ready|Available|Degraded|Stalled|Reconciling|Progressing|Synced|Succeeded|Failed|Error)=|^phase: |^\d+ of \d+ ready$/;

export function contradicted(ready: Signal, errors: Pick<Signal, 'claim'>[]): Signal {
  if (errors.length === 0) return ready;
  const added = errors.map(({ claim: { field, text, message, since } }) => ({
    field,
    text,
    message,
    since,
    basis: CONVENTIONAL.test(text) ? ('declared' as const) : ('guessed' as const),
  }));
  return { ...ready, contradictions: [...(ready.contradictions ?? []), ...added] };
}
