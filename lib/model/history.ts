import type { Time } from './time';
import type { Right } from './verdict';

/** `reported` is the one lane that sums a resource up; its status is a reported state. */
export const LANE_KINDS = ['reported', 'condition', 'state', 'generation', 'reference'] as const;
export type LaneKind = (typeof LANE_KINDS)[number];

/** What a value means, once polarity is taken into account: `Degraded=False` is good. */
export const TONES = ['good', 'busy', 'bad', 'neutral'] as const;
export type Tone = (typeof TONES)[number];

/** The value of one lane at one moment. */
export interface LaneReading {
  kind: LaneKind;
  /** Unique among a resource's lanes of that kind: `Ready`, `phase`, `Secret default/uri`. */
  type: string;
  status: string;
  tone: Tone;
  reason?: string;
  message?: string;
  /** When the object says that the value began, as in `lastTransitionTime`. */
  since?: Time;
}

/** A stretch in which a lane kept its status and reason. */
export interface Span extends Omit<LaneReading, 'since'> {
  /** Counts up within a resource, across all its lanes, and identifies the span. */
  serial: number;
  from: Time;
  to: Time | null;
  generation?: number;
  writer?: string;
  /** The messages that it had before, oldest first. A null message was not kept. */
  earlierMessages?: { until: Time; message: string | null }[];
}

export const CERTAINTIES = ['observed', 'inferred', 'unknown'] as const;

export interface Writer {
  /** The field manager. Absent where it is unknown. */
  name?: string;
  certainty: (typeof CERTAINTIES)[number];
}

/** What can happen to a controller. */
export const HAPPENINGS = ['restart', 'image', 'scale', 'permissions'] as const;
export type HappeningType = (typeof HAPPENINGS)[number];

export const ACTIVITY_LEVELS = ['error', 'warning', 'info'] as const;

/** What stands before a log line that is counted together with lines that said something else. */
export const MERGED_LINES = {
  similar: '[and similar lines, merged] ',
  other: '[and other lines, merged] ',
};

/**
 * An Event, or the repeats of one log line within a fixed slot of time. Sending the same key again
 * widens its times and raises its count, so reading a log twice doubles nothing.
 */
export interface Activity {
  key: string;
  source: 'event' | 'log';
  /** The same for repeats, whatever their slot. */
  fingerprint: string;
  level: (typeof ACTIVITY_LEVELS)[number];
  reason?: string;
  text: string;
  /** The pod and container, the file, or the event's reporter. */
  origin: string;
  firstAt: Time;
  lastAt: Time;
  count: number;
  needs?: Right;
}
