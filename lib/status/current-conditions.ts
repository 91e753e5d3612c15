import { isOlder } from './conditions';
import type { Condition, Conditions } from './conditions';

const LEADING_ROLES = ['summary', 'main', 'sync'];

/** Operators keep these up to date on every pass, so their age does not make them history. */
function isMaintained({ role, type, claim }: Condition): boolean {
  // A workload's `Progressing` stays True between rollouts, so only its reason moves.
  if (type === 'Progressing') return claim.reason?.endsWith('Updated') ?? false;
  return role === 'sync' || type.endsWith('Degraded');
}

function isSupersededBy(condition: Condition, recovery: Condition): boolean {
  if ((condition.observedGeneration ?? Infinity) < (recovery.observedGeneration ?? 0)) return true;
  // A run that has succeeded is no longer running.
  if (condition.type === 'Running' && /^(Succeeded|Completed?)$/.test(recovery.type)) return true;
  // A pass that went well says nothing of whether what it made is up.
  if (recovery.role === 'sync' && /(Ready|Available|Healthy)$/.test(condition.type)) return false;
  return isOlder(condition, recovery) && !isMaintained(condition);
}

/** Some operators append each phase as a True condition, and never take an earlier one back. */
export function isJournalEndingIn(phase: string, { current, hasRepeats }: Conditions): boolean {
  const entry = current.find(({ type }) => type.toLowerCase() === phase.toLowerCase());
  if (!entry || current.some((one) => one.status !== 'True' || isOlder(entry, one))) return false;
  return hasRepeats ?? current.some((one) => one.role === 'activity' && isOlder(one, entry));
}

/** Leaves out the errors and the work in progress that are older than the recovery. */
export function currentConditions(conditions: Condition[]): Condition[] {
  const leading = LEADING_ROLES.find((wanted) => conditions.some(({ role }) => role === wanted));
  const recoveries = conditions.filter(({ role, state }) => role === leading && state === 'ready');
  if (recoveries.length === 0) return conditions;
  return conditions.filter((condition) => {
    const isLeader = condition.role === leading && condition.type !== 'Running';
    if (isLeader || condition.state === 'ready') return true;
    return !recoveries.some((recovery) => isSupersededBy(condition, recovery));
  });
}
