import type { Tone } from '@/lib/model/history';
import type { Claim, Grounds, ReportedState } from '@/lib/model/verdict';
import { memoised } from '@/lib/model/words';
import type { Contradiction } from './reading';
import type { Meaning } from './words';

/** What one field of a status says about the resource. */
export interface Signal {
  state: ReportedState;
  /** Tells an outright error from a mere lack, and work from a wait. */
  meaning?: Meaning;
  claim: Claim & { field: string; grounds: Grounds };
  /** It speaks of the whole resource (`phase`), not of one side of it (`backupStatus`). */
  isWhole?: boolean;
}

/** The signal that decided the state, with what the rest of the status adds to it. */
export interface Decision extends Signal {
  contradictions?: Contradiction[];
  /** Progressing, with no time by which it should be over. */
  openEnded?: boolean;
  /** A run that goes on for as long as its work takes. */
  running?: boolean;
  /** A run that is over. */
  finished?: boolean;
}

export const byProfile = memoised((what): Grounds => ({
  basis: 'declared',
  on: `${what}, as its profile says`,
}));
export const byConvention = memoised((what): Grounds => ({
  basis: 'declared',
  on: `${what}, an API convention`,
}));
export const byWords = memoised((what): Grounds => ({
  basis: 'guessed',
  on: `the wording of ${what}`,
}));

export const STATE_OF_MEANING: Record<Meaning, ReportedState> = {
  failed: 'failed',
  lacking: 'failed',
  unready: 'progressing',
  busy: 'progressing',
  waiting: 'progressing',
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

export const isReady = ({ state }: Signal): boolean => state === 'ready';
export const isFailed = ({ state }: Signal): boolean => state === 'failed';
export const isError = ({ meaning }: Signal): boolean => meaning === 'failed';
export const isBusy = ({ meaning }: Pick<Signal, 'meaning'>): boolean =>
  meaning === 'busy' || meaning === 'waiting';

export function isOlder(signal: Signal, than: Signal): boolean {
  return (signal.claim.since ?? Infinity) < (than.claim.since ?? -Infinity);
}

const WORST_FIRST: ReportedState[] = ['failed', 'suspended', 'deleting', 'progressing', 'ready'];

/** The first of the worst. Signals that say nothing readable are passed over. */
export function worstOf<S extends Signal>(signals: S[]): S | undefined {
  if (signals.length === 0) return undefined;
  const error = signals.find(isError);
  if (error) return error;
  for (const state of WORST_FIRST) {
    const found = signals.find((signal) => signal.state === state);
    if (found) return found;
  }
  return undefined;
}

export function toContradiction({ claim }: Pick<Signal, 'claim'>): Contradiction {
  const { field, text, message, since, grounds } = claim;
  return { field, text, message, since, basis: grounds.basis };
}
