/**
 * Decides one state from the many things that a status says. First one signal takes the lead, in the
 * order of `findLead`. Then the rest of the status is heard against it. The rest can make a reading
 * worse, or tell a failure from work in progress, but it can never make a resource ready.
 */
import type { Block, Part } from './blocks';
import { isJournalEndingIn, isVital, withoutHistory } from './conditions';
import type { Condition } from './conditions';
import { saysBroken } from './fields';
import type { StateField } from './fields';
import { canLead, findLead, isAvailableAndSound, lastResort, phaseOf } from './lead';
import type { Lead, Signals } from './lead';
import { byConvention, byWords, isBusy, isError, isFailed, isOlder, isReady } from './signal';
import { toContradiction, worstOf } from './signal';
import type { Decision, Signal } from './signal';
import { isErrorText, meaningOf, namesFailure } from './words';

/** "Not ready" with no error is no failure while something says that work goes on. */
function unlessAtWork(signal: Signal, { states, conditions }: Signals): Signal {
  if (!isFailed(signal) || isError(signal)) return signal;
  const isAtWork =
    states.some(isBusy) ||
    conditions.some((one) => isBusy(one) && !/retry/i.test(one.claim.reason ?? ''));
  return isAtWork ? { ...signal, state: 'progressing' } : signal;
}

/** Tells whether a lead that is not ready stands for a failure, for work going on, or for a rest. */
function explainUnready(lead: Signal, signals: Signals): Signal {
  const { conditions, states, errors } = signals;
  const off = conditions.find(({ role, meaning }) => role === 'pause' && meaning === 'off');
  // What is switched off has a good reason not to be ready.
  if (off && !isError(lead)) return off;
  if (lead.state === 'suspended' || lead.state === 'unknown') return lead;

  // While the whole is at work, its steps may fail and be tried again.
  const heard = conditions.filter((one) => !isBusy(lead) || one.isWhole || one.role === 'failure');
  const error = [...heard, ...states, ...errors.filter((one) => !isOlder(one, lead))].find(isError);
  if (error && !isFailed(lead)) return error;
  if (error) {
    const message = lead.claim.message ?? error.claim.message;
    return { ...lead, meaning: 'failed', claim: { ...lead.claim, message } };
  }
  // "NotReady" alone may be a step on the way. With an error for its message, it is not.
  if (lead.meaning === 'unready' && meaningOf(lead.claim.message) === 'failed') {
    return { ...lead, state: 'failed', meaning: 'failed' };
  }
  const phase = phaseOf(signals);
  if (phase?.state === 'suspended' || phase?.meaning === 'waiting') return phase;
  return phase === lead ? lead : unlessAtWork(lead, signals);
}

/** `ProvisioningStarted` is a milestone, and stays True when the work is over. */
const isUnderWay = (one: Condition): boolean => isBusy(one) && !one.type.endsWith('Started');

/** The signal that says, beside a ready lead, that the resource is on its way to something new. */
function workBeside({ signal, reach }: Lead, signals: Signals): Signal | undefined {
  if (signal.meaning === 'done') return undefined;
  const phase = phaseOf(signals);
  if (phase && (isBusy(phase) || phase.meaning === 'paused')) return phase;
  const { conditions } = signals;
  const isAtRest = conditions.some(
    (one) => one.role === 'activity' && one.isWhole && one.status === 'False',
  );
  return conditions.find((one) => {
    if (!isUnderWay(one)) return false;
    if (one.role === 'activity' || one.role === 'failure') return one.isWhole || !isAtRest;
    return reach === 'all' ? one.isWhole && signal === phase : isVital(one);
  });
}

/** A feature may be unavailable because it is unused, but nothing is unhealthy for that reason. */
const isUnsound = (one: Condition): boolean =>
  isFailed(one) && /(Healthy|Valid|Synced)$/.test(one.type);

/** The signal that takes over from a ready lead which does not claim that all is well. */
function overruling({ reach }: Lead, signals: Signals): Signal | undefined {
  if (reach === 'all') return undefined;
  const { conditions, states, flags, parts } = signals;
  const isHeard = (one: Signal): boolean => reach === 'some' || one.isWhole === true;
  const unmet = [
    ...conditions.filter(
      (one) => (isError(one) || isUnsound(one) || isHeard(one)) && one.role !== 'pause',
    ),
    ...states.filter((one) => one.isWhole && one.meaning !== 'off'),
    ...flags.filter((one) => isHeard(one) && (isFailed(one) || one.meaning === 'unready')),
    ...(reach === 'some' ? parts.filter((one) => isError(one) || one.state === 'progressing') : []),
  ].filter((one) => !isReady(one));
  // One step that went well does not vouch for a phase that we cannot read.
  const isUp = conditions.some((one) => one.role === 'goal' && isVital(one) && isReady(one));
  const unread = reach === 'some' && !isUp ? states.find((one) => one.isWhole) : undefined;
  return worstOf(unmet) ?? (unread?.state === 'unknown' ? unread : undefined);
}

/** A condition that cannot go with being ready. */
function denies(condition: Condition, isSummedUp: boolean): boolean {
  const { role, status, isWhole, listedAs, claim } = condition;
  if (status === 'False' && isSummedUp && !isWhole && !listedAs && !isUnsound(condition))
    return false;
  if (isError(condition)) return true;
  if (role === 'other') return isFailed(condition);
  if (role === 'failure') return isFailed(condition) && !condition.type.startsWith('Partial');
  const isUnmet = isFailed(condition) || (condition.state === 'progressing' && !isWhole);
  if (!isUnmet || status !== 'False' || isBusy(condition)) return false;
  return isVital(condition) && meaningOf(claim.reason) !== 'good';
}

/** Corrects how far a condition is trusted when it contradicts a ready status. */
function weighed(condition: Condition): Condition {
  const { type, status, role, listedAs, claim } = condition;
  if (listedAs) return condition;
  const groundedBy = (by: typeof byWords): Condition => ({
    ...condition,
    claim: { ...claim, grounds: by(`the ${type} condition`) },
  });
  // `ResolutionFailed=True` states a failure. `LastBackupFailed=True` only records an earlier run.
  if (status === 'True' && type.endsWith('Failed') && !/^(Last|Previous)/.test(type)) {
    return groundedBy(byConvention);
  }
  // A goal that is Unknown could not be checked, so it is only a hint.
  return status === 'Unknown' && role === 'goal' ? groundedBy(byWords) : condition;
}

/** A warning is advice, whereas `Offline` or `Missing` cannot go with being ready. */
function isAmiss(field: StateField): boolean {
  if (isError(field) || saysBroken(field.value)) return true;
  return field.isWhole === true && isFailed(field) && !/warn/i.test(field.value);
}

/** A True whose own reason or message is an error. */
function ownError({ claim }: Signal): Pick<Signal, 'claim'>[] {
  const { field, reason, message } = claim;
  if (!field.includes('condition')) return [];
  const text = namesFailure(reason) ? `the reason ${reason}` : 'an error in its message';
  // A reason is written for programs, so one that names an error is no mere turn of phrase.
  const isStated = namesFailure(reason) && /(Error|Exception|Failed)$/.test(reason ?? '');
  const grounds = isStated ? byConvention('its reason') : byWords('its reason and message');
  return namesFailure(reason) || isErrorText(message)
    ? [{ claim: { ...claim, text, grounds } }]
    : [];
}

function contradicting({ signal }: Lead, signals: Signals): Pick<Signal, 'claim'>[] {
  const { conditions, states, flags, errors, parts } = signals;
  // The steps that were left unmet on the way to completion are history.
  if (signal.meaning === 'done') {
    const denials = conditions.filter((one) => isError(one) || (one.isWhole && isFailed(one)));
    const unsuccessful = flags.filter(({ claim }) => /^succe\w+: false$/.test(claim.text));
    // A list of errors may be a record of all that it ever met.
    const met = errors.map((one) =>
      one.claim.field.endsWith('.errors')
        ? { ...one, claim: { ...one.claim, grounds: byWords('its list of errors') } }
        : one,
    );
    return [...denials, ...unsuccessful, ...[...states, ...met, ...parts].filter(isError)];
  }
  const isSummedUp = isAvailableAndSound(conditions);
  return [
    ...conditions.filter((one) => denies(one, isSummedUp)).map(weighed),
    ...states.filter(isAmiss),
    ...flags.filter(isFailed),
    ...errors.filter((one) => !isOlder(one, signal)),
    ...parts.filter(isError),
    ...ownError(signal),
  ];
}

function checkReady(lead: Lead, signals: Signals): Decision {
  const worse = overruling(lead, signals);
  if (worse) return explainUnready(worse, signals);
  const against = contradicting(lead, signals);
  const { members } = signals;
  if (members && !isReady(members)) {
    // With no member ready, it cannot be serving. With some, it is still on its way.
    const isSummary = signals.conditions.some(
      (one) => one === lead.signal && one.role === 'summary',
    );
    const claimsToServe = isSummary || lead.signal === phaseOf(signals);
    if (members.meaning === 'lacking' && claimsToServe) against.push(members);
    else if (against.length === 0 && !isSummary) return members;
  }
  if (against.length > 0) return { ...lead.signal, contradictions: against.map(toContradiction) };
  return workBeside(lead, signals) ?? lead.signal;
}

/** A phase or a count seldom has a time of its own, but a condition that says the same has. */
function dated(decision: Decision, conditions: Condition[]): Decision {
  if (decision.claim.since || 'role' in decision) return decision;
  const { state, claim } = decision;
  const twin =
    conditions.find(({ type, status }) => claim.text.endsWith(`: ${type}`) && status === 'True') ??
    conditions.find(
      (one) => one.state === state && (!isReady(one) || (one.isWhole && canLead(one))),
    );
  return twin ? { ...decision, claim: { ...claim, since: twin.claim.since } } : decision;
}

function decideBlock(block: Block, parts: Signal[], members?: Signal): Decision | undefined {
  const conditions = withoutHistory(block.conditions.newest);
  const { states, flags, errors } = block;
  const signals = { states, flags, errors, conditions, parts, members };
  const phase = phaseOf(signals);
  if (phase && !isReady(phase) && isJournalEndingIn(phase.value, block.conditions)) {
    return dated(phase, conditions);
  }
  const lead = findLead(signals);
  if (!lead) return lastResort(signals);
  const decision = isReady(lead.signal)
    ? checkReady(lead, signals)
    : explainUnready(lead.signal, signals);
  return dated(decision, conditions);
}

function textOfPart({ label, shortfall }: Part, field: string, text: string): string {
  if (text.startsWith('an error')) return `an error in ${field}`;
  return field === shortfall?.claim.field ? `${text} in ${label}` : `${label}.${text}`;
}

function decidePart(part: Part): Signal | undefined {
  const [first] = part.conditions.newest;
  const unread = first && { state: 'unknown' as const, claim: first.claim };
  const decision: Decision | undefined = decideBlock(part, [], part.shortfall) ?? unread;
  if (!decision) return undefined;
  // To the whole, a part that contradicts itself is a part that has failed.
  const [against] = decision.contradictions ?? [];
  const { field, text, message, since } = against ?? decision.claim;
  // Conditions for each parent or listener are a convention. Any other part is a guess.
  const isConventional =
    first &&
    !part.isCopy &&
    (against ? against.basis === 'declared' : isReady(decision) || isError(decision));
  const claim = {
    field,
    text: textOfPart(part, field, text),
    reason: against ? undefined : decision.claim.reason,
    message,
    since,
    grounds: isConventional ? decision.claim.grounds : byWords(`status.${part.label}`),
  };
  // A word such as `down` may be a part's normal state. A condition or a count is a verdict.
  const isVerdict =
    !('value' in decision) && (isFailed(decision) || decision.meaning === 'lacking');
  const state = against ? 'failed' : decision.state;
  return { state, meaning: against || isVerdict ? 'failed' : decision.meaning, claim };
}

const generationOf = ({ conditions }: Part): number =>
  conditions.newest.reduce((most, one) => Math.max(most, one.observedGeneration ?? 0), 0);

function decideParts(parts: Part[]): Signal[] {
  if (parts.length === 0) return [];
  // A part that was written for an older spec than its siblings is a leftover, as of a former parent.
  const newest = parts.reduce((most, part) => Math.max(most, generationOf(part)), 0);
  const current = parts.filter((part) => (generationOf(part) || newest) === newest);
  const decide = (some: Part[]): Signal[] =>
    some.map(decidePart).filter((one) => one !== undefined);
  const standing = decide(current.filter(({ hasEnded }) => !hasEnded));
  // An operation that is over is history once everything that still stands is well.
  if (standing.length > 0 && standing.every(isReady)) return standing;
  return [...standing, ...decide(current.filter(({ hasEnded }) => hasEnded))];
}

export function decideStatus(block: Block, parts: Part[], members?: Signal): Decision | undefined {
  return decideBlock(block, decideParts(parts), members);
}
