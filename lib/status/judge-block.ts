import type { Block } from './blocks';
import { isOlder } from './conditions';
import type { Condition } from './conditions';
import { currentConditions, isJournalEndingIn } from './current-conditions';
import type { StateField } from './fields';
import { isBluntFailure, meaningOf, opensWithFailure, saysBroken } from './meaning';
import { contradicted, worstOf } from './signal';
import type { Signal } from './signal';

const isError = ({ meaning }: Signal): boolean => meaning === 'failed';
const isBusy = ({ meaning }: Signal): boolean => meaning === 'busy' || meaning === 'waiting';
const isReady = ({ state }: Signal): boolean => state === 'ready';
const isFailed = ({ state }: Signal): boolean => state === 'failed';
const isProgressing = ({ state }: Signal): boolean => state === 'progressing';
const isAboutWhole = ({ role }: Condition): boolean => role === 'main' || role === 'sync';
const isAboutStep = ({ role }: Condition): boolean => role === 'step' || role === 'other';

/** Steps that say only that work has begun. */
const PRELIMINARY = /^(initiali[sz]ed|created|started|scheduled|launched|registered|approved)$/i;

/** Steps that nothing can do without, as opposed to features that may not be in use. */
const VITAL = /(Healthy|Synced|Reconciled|Valid|Validated)$|^(Connected|Reachable|ResolvedRefs)$/;

const OUTRIGHT_LACK = /(NotFound|Pressure|Unavailable|Offline|Disconnected|^NotReady)$/;

/** Fewer members are up than it takes to serve at all. */
const OUT_OF_SERVICE = /^(Deployment|StatefulSet|Workload)?Available=False$/;

/** Phases that claim more than being alive. "Running" can be true of something that is failing. */
const ALL_IS_WELL = /^(ready|healthy|ok|synced)$|up.?to.?date|latest/i;

const isVital = (condition: Condition): boolean =>
  isAboutWhole(condition) || VITAL.test(condition.type);

/** A vital condition that is False for no harmless reason, or one that tells of an outright lack. */
function isDenial(condition: Condition): boolean {
  if (condition.meaning === 'unready' && OUT_OF_SERVICE.test(condition.claim.text)) return true;
  if (!isFailed(condition)) return false;
  if (condition.role === 'failure') return OUTRIGHT_LACK.test(condition.type);
  return isVital(condition) && meaningOf(condition.claim.reason) !== 'good';
}

/** A warning is advice, whereas `Offline` or `Missing` cannot go with being ready. */
function isAmiss(field: StateField): boolean {
  if (isError(field) || saysBroken(field.value)) return true;
  return field.primary && isFailed(field) && !/warn/i.test(field.value);
}

/** A True whose own reason or message is an error. */
function ownError({ claim }: Condition): Pick<Signal, 'claim'>[] {
  const { reason, message = '' } = claim;
  if (isBluntFailure(reason)) return [{ claim: { ...claim, text: `reason: ${reason}` } }];
  return opensWithFailure(message)
    ? [{ claim: { ...claim, text: 'an error as its message' } }]
    : [];
}

function errorsIn(block: Block, conditions: Condition[], ready: Signal): Signal[] {
  return [
    ...conditions.filter((one) => isError(one) || isDenial(one)),
    ...block.states.filter(isAmiss),
    ...block.errors.filter((error) => !isOlder(error, ready)),
  ];
}

/** `ProvisioningStarted` is a milestone, and stays True when the work is over. */
const isUnderWay = (condition: Condition): boolean =>
  isBusy(condition) && !condition.claim.text.endsWith('Started=True');

function activityIn(conditions: Condition[]): Condition | undefined {
  return conditions.find(
    (one) => isUnderWay(one) && (one.role === 'activity' || one.role === 'failure'),
  );
}

/** "Not ready" with no error is no failure while something says that work goes on. */
function unlessAtWork(failure: Signal, block: Block, conditions: Condition[]): Signal {
  if (!isFailed(failure) || isError(failure)) return failure;
  const isAtWork =
    block.states.some(isBusy) ||
    conditions.some((one) => isBusy(one) && !/retry/i.test(one.claim.reason ?? ''));
  return isAtWork ? { ...failure, state: 'progressing' } : failure;
}

/** A summary that gives no message leaves it to the error beside it to say why. */
function explained(summary: Signal, error: Signal): Signal {
  const message = summary.claim.message ?? error.claim.message;
  return { ...summary, claim: { ...summary.claim, message } };
}

function judgeBySummary(block: Block, conditions: Condition[], summary: Condition): Signal {
  const phase = phaseOf(block);
  if (isReady(summary)) {
    if (phase && !isReady(phase) && isJournalEndingIn(phase.value, block.conditions))
      return dated(phase, conditions);
    const errors = errorsIn(block, conditions, summary);
    const against = [...errors, ...ownError(summary)];
    if (against.length > 0) return contradicted(summary, against);
    if (phase && (isBusy(phase) || phase.meaning === 'paused')) return dated(phase, conditions);
    return activityIn(conditions) ?? summary;
  }
  if (isError(summary) || summary.state === 'suspended') return summary;
  const ofWhole = conditions.filter((one) => !isAboutStep(one) || !isBusy(summary));
  const error = errorsIn(block, ofWhole, summary).find(isError);
  if (error) return isFailed(summary) ? explained(summary, error) : error;
  if (phase?.state === 'suspended' || phase?.meaning === 'waiting') return phase;
  return unlessAtWork(summary, block, conditions);
}

/** A phase seldom has a time of its own, but a condition that says the same has. */
function dated(phase: StateField, conditions: Condition[]): Signal {
  if (phase.claim.since) return phase;
  const twin =
    conditions.find(({ type, status }) => type === phase.value && status === 'True') ??
    conditions.find((one) => one.state === phase.state && (!isReady(one) || isAboutWhole(one)));
  return twin ? { ...phase, claim: { ...phase.claim, since: twin.claim.since } } : phase;
}

function deniesReadiness(condition: Condition): boolean {
  if (condition.role === 'main' && isProgressing(condition)) return true;
  return isFailed(condition) && isVital(condition);
}

function judgeByPhase(block: Block, conditions: Condition[], field: StateField): Signal {
  const phase = dated(field, conditions);
  if (phase.meaning === 'off') {
    // It was asked to be off, and says that all is as it was asked.
    return conditions.find((one) => one.role === 'main' && isReady(one)) ?? phase;
  }
  if (isFailed(phase) || phase.state === 'suspended') return phase;
  // Steps that were left unmet on the way to completion are history.
  if (phase.meaning === 'done')
    return contradicted(phase, [...conditions, ...block.states].filter(isError));
  const failure = conditions.find((one) => isError(one) && !isAboutStep(one));
  if (failure && !ALL_IS_WELL.test(field.value)) return failure;
  // "Not ready" alone may be a step on the way. With an error for its message, it is not.
  if (phase.meaning === 'unready' && meaningOf(phase.claim.message) === 'failed')
    return { ...phase, state: 'failed', meaning: 'failed' };
  if (!isReady(phase)) return phase;

  const unmet = conditions.find(deniesReadiness);
  if (unmet && !failure) return unlessAtWork(unmet, block, conditions);
  const errors = errorsIn(block, conditions, phase);
  if (errors.length > 0) return contradicted(phase, errors);
  const denied = block.flags.find((flag) => isFailed(flag) || flag.claim.text === 'ready: false');
  return denied ?? conditions.find(isUnderWay) ?? phase;
}

function judgeByConditions(block: Block, conditions: Condition[]): Signal | undefined {
  const whole = conditions.filter(isAboutWhole);
  const main = whole.filter(({ role }) => role === 'main');
  // Beside a condition about the whole, an unmet step may be a feature that is not in use.
  const deciding = conditions.filter(
    (one) => main.length === 0 || !isAboutStep(one) || deniesReadiness(one),
  );
  const failure = conditions.find(isError) ?? deciding.find(isFailed);
  if (failure) return unlessAtWork(failure, block, conditions);
  const unfinished = deciding.find(isProgressing);
  if (unfinished) return block.errors[0] ?? block.states.find(isError) ?? unfinished;

  const ready =
    main.find(isReady) ??
    whole.find(isReady) ??
    conditions.findLast((one) => isAboutStep(one) && isReady(one) && !PRELIMINARY.test(one.type));
  return ready && contradicted(ready, errorsIn(block, conditions, ready));
}

function judgeByFields({ states, flags, errors }: Block): Signal | undefined {
  const said = worstOf<Signal>(flags) ?? worstOf(states);
  if (said && isReady(said)) return contradicted(said, [...states.filter(isError), ...errors]);
  return said && isFailed(said) ? said : (errors[0] ?? said);
}

function phaseOf({ states }: Block): StateField | undefined {
  return worstOf(states.filter(({ primary }) => primary));
}

/** Lets the field that speaks for most of the resource decide, and checks it against the others. */
export function judgeBlock(block: Block): Signal | undefined {
  const conditions = currentConditions(block.conditions.current);
  const summary = conditions.find(({ role }) => role === 'summary');
  if (summary) return judgeBySummary(block, conditions, summary);
  const phase = phaseOf(block);
  if (phase) return judgeByPhase(block, conditions, phase);
  return judgeByConditions(block, conditions) ?? judgeByFields(block);
}
