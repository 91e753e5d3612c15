import { REPORTED_STATES } from '@/lib/model/verdict';
import type { ReportedState, Severity } from '@/lib/model/verdict';

/**
 * A resource's standing is its tier times ten, plus the index of its reported state. Ascending, it
 * is the order "worst first", and totals are kept by it. It is stored, so the order is fixed.
 */
const TIERS = [
  'critical',
  'warning',
  'failure-and-info',
  'failure',
  'info',
  'quiet',
  'deleted',
] as const;
type Tier = (typeof TIERS)[number];

const TIER_WIDTH = 10;

const SEVERITY_OF_TIER: Partial<Record<Tier, Severity>> = {
  critical: 'critical',
  warning: 'warning',
  'failure-and-info': 'info',
  info: 'info',
};

function encode(tier: Tier, state: ReportedState): number {
  return TIERS.indexOf(tier) * TIER_WIDTH + REPORTED_STATES.indexOf(state);
}

export const ALL_STANDINGS = TIERS.flatMap((tier) =>
  REPORTED_STATES.map((state) => encode(tier, state)),
);

/** A resource that is part of a problem in the inbox has a standing below this. */
export const QUIET = TIERS.indexOf('quiet') * TIER_WIDTH;

/** Standings from here on are those of deleted resources. */
export const DELETED = TIERS.indexOf('deleted') * TIER_WIDTH;

export function deletedStanding(state: ReportedState): number {
  return encode('deleted', state);
}

/** `worst` is the severity of the worst finding that is not muted. */
export function liveStanding(state: ReportedState, worst: Severity | undefined): number {
  if (worst === 'critical' || worst === 'warning') return encode(worst, state);
  if (state === 'failed') return encode(worst ? 'failure-and-info' : 'failure', state);
  return encode(worst ?? 'quiet', state);
}

export function stateOf(standing: number): ReportedState {
  return REPORTED_STATES[standing % TIER_WIDTH] ?? 'unknown';
}

export function severityOf(standing: number): Severity | null {
  return SEVERITY_OF_TIER[TIERS[Math.floor(standing / TIER_WIDTH)] ?? 'quiet'] ?? null;
}
