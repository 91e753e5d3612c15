// A resource's rank is one small number that says how it stands: how bad its worst finding is,
// whether a finding is pending, and what it reports. Sorting by it puts the worst first, and the
// table `totals` counts resources by it, so most filters and counts need nothing else. It is stored,
// so changing how it is made takes a migration.
import { REPORTED_STATES } from '@/lib/model/verdict';
import type { ReportedState, Severity, Verdict } from '@/lib/model/verdict';

/** The hundreds of a rank. */
const TIERS = [
  'critical',
  'warning',
  'failure-and-info',
  'failure',
  'info',
  'quiet',
  'deleted',
  'unwatched',
] as const;
type Tier = (typeof TIERS)[number];

/** The units of a rank. The tens are 0 while a finding is pending, and otherwise 1. */
const STATES = [...REPORTED_STATES, 'configuration'] as const;

const SEVERITY_OF_TIER: Partial<Record<Tier, Severity>> = {
  critical: 'critical',
  warning: 'warning',
  'failure-and-info': 'info',
  info: 'info',
};

function encode(tier: Tier, isPending: boolean, state: (typeof STATES)[number]): number {
  return TIERS.indexOf(tier) * 100 + (isPending ? 0 : 10) + STATES.indexOf(state);
}

export const ALL_RANKS = TIERS.flatMap((tier) =>
  STATES.flatMap((state) => [encode(tier, true, state), encode(tier, false, state)]),
);

/** From here on, a resource was deleted or is no longer watched. */
export const GONE = TIERS.indexOf('deleted') * 100;

type Ranked = Pick<Verdict, 'reported' | 'pending' | 'isConfiguration'>;

const stateIn = ({ reported, isConfiguration }: Ranked): (typeof STATES)[number] =>
  reported === 'unknown' && isConfiguration ? 'configuration' : reported;

export function goneRank(verdict: Ranked, isUnwatched: boolean): number {
  return encode(isUnwatched ? 'unwatched' : 'deleted', false, stateIn(verdict));
}

function liveTier(state: ReportedState, worst: Severity | undefined): Tier {
  if (worst === 'critical' || worst === 'warning') return worst;
  if (state === 'failed') return worst ? 'failure-and-info' : 'failure';
  return worst ?? 'quiet';
}

/** `worst` is the severity of the worst finding that is not muted. */
export function liveRank(verdict: Ranked, worst: Severity | undefined): number {
  return encode(liveTier(verdict.reported, worst), !!verdict.pending?.length, stateIn(verdict));
}

interface DecodedRank {
  state: ReportedState;
  severity: Severity | null;
  isPending: boolean;
  isConfiguration: boolean;
  isUnwatched: boolean;
}

export function decodeRank(rank: number): DecodedRank {
  const tier = TIERS[Math.floor(rank / 100)] ?? 'quiet';
  return {
    state: REPORTED_STATES[rank % 10] ?? 'unknown',
    severity: SEVERITY_OF_TIER[tier] ?? null,
    isPending: rank % 100 < 10,
    isConfiguration: STATES[rank % 10] === 'configuration',
    isUnwatched: tier === 'unwatched',
  };
}
