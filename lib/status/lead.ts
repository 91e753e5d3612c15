/** Chooses the one signal that speaks for a status: by its profile, by convention, or by words. */
import type { Block } from './blocks';
import { isAdmission } from './condition-meaning';
import { isEnding } from './conditions';
import type { Condition } from './conditions';
import type { StateField } from './fields';
import { byWords, isError, isOlder, isReady, STATE_OF_MEANING, worstOf } from './signal';
import type { Decision, Signal } from './signal';
import { meaningOf } from './words';

export interface Signals extends Omit<Block, 'conditions'> {
  /** Without those that are history. */
  conditions: Condition[];
  /** What each part says of itself. */
  parts: Signal[];
  /** What the count of ready members says. */
  members?: Signal;
}

/** How much a lead claims when it is ready, and so how much it takes to overrule it. */
type Reach =
  /** All is well, as with `Ready=True`. What disagrees is a contradiction. */
  | 'all'
  /** The resource is up, as with `phase: Running`. An error beside it is an honest failure. */
  | 'whole'
  /** One thing went well, as with `Synced=True`. Whatever else is unmet decides. */
  | 'some';

export interface Lead {
  signal: Signal;
  reach: Reach;
}

/** Phases that claim more than being alive. "Running" can be true of something that is failing. */
const ALL_IS_WELL = /^(ready|healthy|ok|synced)$|up.?to.?date|latest/i;
const RESULT = /^(result|outcome|conclusion|verdict)$/;
/** Steps that say only that work has begun. */
const PRELIMINARY = /^(initiali[sz]ed|created|started|scheduled|launched|registered|approved)$/i;

const isAbout = (type: string, status: string) => (one: Condition) =>
  one.type === type && one.status === status;

/** OpenShift's convention: these two sum up, and any other condition is a detail. */
export const isAvailableAndSound = (conditions: Condition[]): boolean =>
  conditions.some(isAbout('Available', 'True')) &&
  (conditions.some(isAbout('Degraded', 'False')) || conditions.some(isAbout('Failing', 'False')));

/** `Degraded=False` and a finished rollout are good news, but do not say that anything is up. */
export const canLead = (one: Condition): boolean =>
  one.role === 'failure' || one.role === 'activity' ? !isReady(one) : one.role !== 'pause';

export const phaseOf = ({ states }: Signals): StateField | undefined =>
  worstOf(states.filter(({ isWhole }) => isWhole));

function leadByProfile({ conditions }: Signals): Lead | undefined {
  const signal = worstOf(conditions.filter((one) => one.listedAs === 'ready'));
  return signal && { signal, reach: signal.role === 'summary' ? 'all' : 'whole' };
}

function leadByConvention(signals: Signals): Lead | undefined {
  const { conditions, flags, members } = signals;
  const ready = conditions.find(({ role }) => role === 'summary');
  // For some runs, `Ready` says only that they could start, and a later condition says how they ended.
  const ending = ready && conditions.find((one) => isEnding(one) && isOlder(ready, one));
  if (ending && isError(ending)) return { signal: ending, reach: 'all' };
  // A scan or a check may be `Ready` once it has run, and give a failed `result` beside that.
  const result = signals.states.find((one) => RESULT.test(one.key) && isError(one));
  if (result && ready && isReady(ready) && meaningOf(ready.claim.reason) === 'done')
    return { signal: result, reach: 'all' };
  if (ready) return { signal: ready, reach: 'all' };

  const whole = conditions.filter((one) => one.isWhole && canLead(one));
  const goal =
    whole.find(isAbout('Available', 'True')) ??
    whole.find((one) => one.role === 'goal' && !isAdmission(one.type));
  const reach = isAvailableAndSound(conditions) ? 'all' : 'whole';
  const phase = phaseOf(signals);
  // What was asked to be off, and has met its goal, is as it should be.
  if (phase && !(phase.meaning === 'off' && goal && isReady(goal))) {
    const claimsAll = phase.meaning === 'done' || ALL_IS_WELL.test(phase.value);
    return { signal: phase, reach: claimsAll ? 'all' : reach };
  }
  const worst = worstOf(whole);
  if (worst && !isReady(worst)) return { signal: worst, reach };
  const up = goal && isReady(goal) ? goal : worstOf(flags.filter(({ isWhole }) => isWhole));
  if (up) return { signal: up, reach };
  const signal = worst ?? members;
  return signal && { signal, reach: 'some' };
}

function leadByWords({ conditions, states, flags, errors, parts }: Signals): Lead | undefined {
  const steps = conditions.filter(
    (one) => canLead(one) && !(isReady(one) && PRELIMINARY.test(one.type)),
  );
  const ofParts = worstOf(parts);
  const signal =
    // The steps are mostly listed in their order, so of those that are met the last says most.
    worstOf(steps.filter((one) => !isReady(one))) ??
    steps.findLast(isReady) ??
    worstOf(states) ??
    errors[0] ??
    // Ready parts do not vouch for one that we cannot read.
    (ofParts && isReady(ofParts) ? parts.find((one) => !isReady(one)) : undefined) ??
    ofParts ??
    worstOf(flags);
  return signal && { signal, reach: 'some' };
}

/** Where the conditions say only that it is in use, that work has begun, or that nothing is wrong. */
export function lastResort({ conditions, states }: Signals): Decision | undefined {
  const active = conditions.find(({ type }) => type === 'Active');
  if (active?.status === 'True') return { ...active, state: 'ready' };
  // Being inactive is about traffic, unless it is the only condition and gives some other reason.
  const reason = conditions.length === 1 ? active?.claim.reason : undefined;
  const meaning = reason?.toLowerCase().endsWith('active') ? undefined : meaningOf(reason);
  if (active && meaning && STATE_OF_MEANING[meaning] !== 'ready') {
    return { ...active, state: STATE_OF_MEANING[meaning], meaning };
  }
  const begun = conditions.findLast((one) => one.role === 'goal' && isReady(one));
  if (begun) return { state: 'progressing', claim: begun.claim, openEnded: true };
  // That there is no error is not enough beside something that we cannot read.
  const isUnread = states.length > 0 || conditions.some(({ role }) => role === 'other');
  const sound = isUnread ? undefined : conditions.find(isReady);
  return sound && { ...sound, claim: { ...sound.claim, grounds: byWords('its conditions') } };
}

export const findLead = (signals: Signals): Lead | undefined =>
  leadByProfile(signals) ?? leadByConvention(signals) ?? leadByWords(signals);
