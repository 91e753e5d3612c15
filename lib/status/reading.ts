import type { LaneReading } from '@/lib/model/history';
import type { Time } from '@/lib/model/time';
import type { Basis, Claim, ReportedState } from '@/lib/model/verdict';

/** A part of a status that disagrees with the state that the rest reports. */
export interface Contradiction {
  field: string;
  /** Short enough for a summary: `Synced=False`. */
  text: string;
  message?: string;
  since?: Time;
  /** `declared` for a conventional condition or a profile's check, `guessed` for words alone. */
  basis: Basis;
}

export interface StatusReading {
  state: ReportedState;
  claim: Claim;
  /** False for an absent or empty status, or one that holds only defaults. */
  hasStatus: boolean;
  /** It has a condition, a phase or a state field, whether or not that can be read. */
  hasLanes: boolean;
  /** One for each of those. They are dropped once the timeline has them, so no rule may go by them. */
  lanes: readonly LaneReading[];
  /** When its `Ready` condition became True, if it is True. */
  readyAt?: Time;
  /** The generation that the status describes. */
  observedGeneration?: { field: string; value: number };
  /** The switch that is set. */
  suspension?: { field: string };
  /** A run that is over, well or badly: it will not be reconciled again. */
  finished: boolean;
  /** A run that goes on for as long as its work takes. It is also `idle`. */
  running: boolean;
  /** It is ready only because it says that it is running. For a kind that ends, that is progress. */
  isReadyAsRunning: boolean;
  /** It is ready, and says itself that what is running is not what its spec asks for. */
  outOfSync?: { field: string; text: string; since?: Time };
  /** Switched off, ignored or scaled to nothing on purpose, so it owes no outputs. */
  disabled: boolean;
  /** Waiting as designed, for a person, a schedule or a first consumer, and so never stuck. */
  idle: boolean;
  /** The status only sums up the states of other resources, so it spreads no blame. */
  sumsUpOthers: boolean;
  /** By design it names no state: its status holds only facts, or its profile says that it owes none. */
  isInventoryOnly: boolean;
  /** Current errors beside a ready state, and condition types given twice with different values. */
  contradictions: readonly Contradiction[];
  /** Members asked for, existing and ready, where the object counts them. */
  counts?: { desired: number; current?: number; ready: number; field: string };
}
