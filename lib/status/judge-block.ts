import type { Block } from './blocks';
import { isOlder } from './conditions';
import type { Condition } from './conditions';
import { currentConditions } from './current-conditions';
import type { StateField } from './fields';
import { contradicted, worstOf } from './signal';
import type { Signal } from './signal';

const isError = ({ meaning }: Signal): boolean => meaning === 'failed';
const isBusy = ({ meaning }: Signal): boolean => meaning === 'busy';
const isReady = ({ state }: Signal): boolean => state === 'ready';
const isFailed = ({ state }: Signal): boolean => state === 'failed';
const isProgressing = ({ state }: Signal): boolean => state === 'progressing';
const isAboutWhole = ({ role }: Condition): boolean => role === 'main' || role === 'sync';
const isAboutStep = ({ role }: Condition): boolean => role === 'step' || role === 'other';

/** Steps that say only that work has begun. */
const PRELIMINARY = /^(initiali[sz]ed|created|started|scheduled|launched|registered|approved)$/i;

function errorsIn(block: Block, conditions: Condition[], ready: Signal): Signal[] {
  return [
    ...conditions.filter((one) => isFailed(one) && (isError(one) || one.role === 'sync')),
    ...block.states.filter(isError),
    ...block.errors.filter((error) => !isOlder(error, ready)),
  ];
}

function activityIn(conditions: Condition[]): Condition | undefined {
  return conditions.find(
    (one) => isBusy(one) && (one.role === 'activity' || one.role === 'failure'),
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

function judgeBySummary(block: Block, conditions: Condition[], summary: Condition): Signal {
  const phase = phaseOf(block);
  if (isReady(summary)) {
    const errors = errorsIn(block, conditions, summary);
    if (errors.length > 0) return contradicted(summary, errors);
    if (phase && (isBusy(phase) || phase.meaning === 'paused')) return dated(phase, conditions);
    return activityIn(conditions) ?? summary;
  }
  if (isError(summary) || summary.state === 'suspended') return summary;
  const ofWhole = conditions.filter((one) => !isAboutStep(one) || !isBusy(summary));
  const [error] = errorsIn(block, ofWhole, summary);
  if (error) return isFailed(summary) ? summary : error;
  return phase?.state === 'suspended' ? phase : unlessAtWork(summary, block, conditions);
}

/** A phase seldom has a time of its own, but a condition that says the same has. */
function dated(phase: StateField, conditions: Condition[]): Signal {
  if (phase.claim.since) return phase;
  const twin =
    conditions.find(({ type, status }) => type === phase.value && status === 'True') ??
    conditions.find((one) => one.state === phase.state && (!isReady(one) || isAboutWhole(one)));
  return twin ? { ...phase, claim: { ...phase.claim, since: twin.claim.since } } : phase;
}

function judgeByPhase(block: Block, conditions: Condition[], field: StateField): Signal {
  const phase = dated(field, conditions);
  if (isFailed(phase) || phase.state === 'suspended') return phase;
  if (phase.meaning === 'done') return contradicted(phase, block.errors);
  const failure = conditions.find((one) => isError(one) && !isAboutStep(one));
  if (failure) return failure;
  if (!isReady(phase)) return phase;

  const whole = conditions.filter(isAboutWhole);
  const unmet = whole.find((one) => isFailed(one) || (one.role === 'main' && isProgressing(one)));
  if (unmet) return unlessAtWork(unmet, block, conditions);
  const errors = errorsIn(block, conditions, phase);
  return errors.length > 0 ? contradicted(phase, errors) : (conditions.find(isBusy) ?? phase);
}

function judgeByConditions(block: Block, conditions: Condition[]): Signal | undefined {
  const whole = conditions.filter(isAboutWhole);
  const main = whole.filter(({ role }) => role === 'main');
  // Beside a condition about the whole, an unmet step may be a feature that is not in use.
  const deciding = conditions.filter(
    (one) => main.length === 0 || !isAboutStep(one) || /resolved/i.test(one.type),
  );
  const failure = conditions.find(isError) ?? deciding.find(isFailed);
  if (failure) return unlessAtWork(failure, block, conditions);
  const unfinished = deciding.find(isProgressing);
  if (unfinished) return block.errors[0] ?? unfinished;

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
