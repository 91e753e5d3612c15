import type { Block } from './blocks';
import { isOlder } from './conditions';
import type { Condition } from './conditions';
import { toContradiction, worstOf } from './signal';
import type { Signal } from './signal';

const isPositive = ({ role }: Condition): boolean =>
  role === 'summary' || role === 'main' || role === 'sync' || role === 'step';
const isError = ({ meaning }: Signal): boolean => meaning === 'failed';
const isReady = ({ state }: Signal): boolean => state === 'ready';
const isFailed = ({ state }: Signal): boolean => state === 'failed';
const isProgressing = ({ state }: Signal): boolean => state === 'progressing';

/** Operators keep these up to date on every pass, so their age does not make them history. */
function isMaintained({ role, type }: Condition): boolean {
  return role === 'sync' || type.endsWith('Degraded');
}

/** Whether the resource has recovered since the condition was written. */
function isSuperseded(condition: Condition, recoveries: Condition[]): boolean {
  return recoveries.some((recovery) => {
    const generation = condition.observedGeneration ?? Infinity;
    if (generation < (recovery.observedGeneration ?? 0)) return true;
    return isOlder(condition, recovery) && !isMaintained(condition);
  });
}

function currentConditions({ conditions: { current } }: Block): Condition[] {
  const summaries = current.filter(({ role }) => role === 'summary');
  const leaders = summaries.length > 0 ? summaries : current.filter(({ role }) => role === 'main');
  const recoveries = leaders.filter(isReady);
  if (recoveries.length === 0) return current;
  return current.filter(
    (condition) =>
      leaders.includes(condition) || isReady(condition) || !isSuperseded(condition, recoveries),
  );
}

export function contradicted(ready: Signal, errors: Signal[]): Signal {
  if (errors.length === 0) return ready;
  const contradictions = [...(ready.contradictions ?? []), ...errors.map(toContradiction)];
  return { ...ready, contradictions };
}

function errorsIn(block: Block, conditions: Condition[], ready: Signal): Signal[] {
  return [
    ...conditions.filter((one) => isFailed(one) && (isError(one) || one.role === 'sync')),
    ...block.states.filter(isError),
    ...block.errors.filter((error) => !isOlder(error, ready)),
  ];
}

function activityIn(conditions: Condition[]): Condition | undefined {
  return conditions.find((one) => one.role === 'activity' && isProgressing(one));
}

function judgeBySummary(block: Block, conditions: Condition[], summary: Condition): Signal {
  const phase = worstOf(block.states.filter(({ primary }) => primary));
  const errors = errorsIn(block, conditions, summary);
  if (isReady(summary)) {
    if (errors.length > 0) return contradicted(summary, errors);
    if (phase?.meaning === 'busy' || phase?.meaning === 'paused') return phase;
    return activityIn(conditions) ?? summary;
  }
  if (isError(summary) || summary.state === 'suspended') return summary;
  const declared = errors.find(
    (error) => !conditions.some((one) => one === error && one.role === 'step'),
  );
  if (declared) return isFailed(summary) ? summary : declared;
  if (phase?.state === 'suspended') return phase;
  // "Not ready" with no error is no failure while something says that work goes on.
  const isAtWork = activityIn(conditions) !== undefined || phase?.state === 'progressing';
  return isFailed(summary) && isAtWork ? { ...summary, state: 'progressing' } : summary;
}

function judgeByPhase(block: Block, conditions: Condition[], phase: Signal): Signal {
  const whole = conditions.filter(({ role }) => role === 'main' || role === 'sync');
  const failure = conditions.find(
    (one) => isError(one) && !isPositive(one) && one.role !== 'other',
  );
  if (isFailed(phase) || phase.state === 'suspended') return phase;
  if (phase.meaning === 'done') return phase;
  const admitted = failure ?? whole.find(isFailed);
  if (admitted) return admitted;
  if (!isReady(phase)) {
    // Conditions have a time, and a phase seldom does.
    return phase.claim.since ? phase : (whole.find(isProgressing) ?? phase);
  }
  const lead = whole.find(({ role }) => role === 'main');
  const errors = errorsIn(block, conditions, lead ?? phase);
  if (lead && isProgressing(lead)) return lead;
  return contradicted(lead && isReady(lead) ? lead : phase, errors);
}

function judgeByConditions(block: Block, conditions: Condition[]): Signal | undefined {
  const whole = conditions.filter(({ role }) => role === 'main' || role === 'sync');
  const steps = conditions.filter(({ role }) => role === 'step' || role === 'other');
  const lead = whole.find((one) => one.role === 'main' && isReady(one)) ?? whole.find(isReady);
  const activity = activityIn(conditions);

  const failures = conditions.filter(isFailed);
  const failure =
    failures.find(isError) ??
    failures.find(
      (one) => !activity && (!lead || whole.includes(one) || /resolved/i.test(one.type)),
    );
  if (failure) return failure;

  const hasMain = whole.some(({ role }) => role === 'main');
  const deciding = hasMain ? whole : [...whole, ...steps];
  const unfinished = deciding.find(isProgressing) ?? activity;
  if (unfinished) return block.errors[0] ?? unfinished;
  const ready = lead ?? steps.findLast((one) => isReady(one) && !isPreliminary(one));
  return ready && contradicted(ready, errorsIn(block, conditions, ready));
}

/** Steps that say only that work has begun. */
function isPreliminary({ type }: Condition): boolean {
  return /^(initiali[sz]ed|created|started|scheduled|launched|registered|approved)$/i.test(type);
}

function judgeByFields({ states, flags, errors }: Block): Signal | undefined {
  const said = worstOf<Signal>(flags) ?? worstOf(states);
  if (said && isReady(said)) return contradicted(said, [...states.filter(isError), ...errors]);
  return said && isFailed(said) ? said : (errors[0] ?? said);
}

/** The status's own word that it is paused. */
export function pauseIn({ conditions }: Block): Signal | undefined {
  return conditions.current.find(
    ({ state, role }) => state === 'suspended' && role !== 'step' && role !== 'summary',
  );
}

/** Lets the field that speaks for most of the resource decide, and checks it against the others. */
export function judgeBlock(block: Block): Signal | undefined {
  const conditions = currentConditions(block);
  const summary = worstOf(conditions.filter(({ role }) => role === 'summary'));
  if (summary) return judgeBySummary(block, conditions, summary);
  const phase = worstOf(block.states.filter(({ primary }) => primary));
  if (phase) return judgeByPhase(block, conditions, phase);
  return judgeByConditions(block, conditions) ?? judgeByFields(block);
}
