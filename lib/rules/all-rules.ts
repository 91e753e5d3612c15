import type { RuleId } from '@/lib/model/verdict';
import { competingControllers } from './competing-controllers';
import { conflictingConditions } from './conflicting-conditions';
import { controllerDown } from './controller-down';
import { errorLogs } from './error-logs';
import { falseSuccess } from './false-success';
import { flapping } from './flapping';
import { missingReference } from './missing-reference';
import { neverSettles } from './never-settles';
import { orphaned } from './orphaned';
import { overdue } from './overdue';
import { revertedChange } from './reverted-change';
import type { Rule } from './rule';
import { silentStatus } from './silent-status';
import { specNotApplied } from './spec-not-applied';
import { staleFailure } from './stale-failure';
import { staleGeneration } from './stale-generation';
import { starvedPool } from './starved-pool';
import { stuckDeletion } from './stuck-deletion';
import { stuckProgress } from './stuck-progress';
import { suspendIgnored } from './suspend-ignored';
import { unhealthyDependency } from './unhealthy-dependency';
import { unrecordedOutcome } from './unrecorded-outcome';
import { warningEvents } from './warning-events';

/** The type makes the compiler ask for a line here whenever an id is added to `RULE_IDS`. */
export const RULES: Record<RuleId, Rule> = {
  'controller-down': controllerDown,
  'competing-controllers': competingControllers,
  'suspend-ignored': suspendIgnored,
  'missing-reference': missingReference,
  orphaned,
  'starved-pool': starvedPool,
  'stale-failure': staleFailure,
  'false-success': falseSuccess,
  'unrecorded-outcome': unrecordedOutcome,
  'stuck-deletion': stuckDeletion,
  'error-logs': errorLogs,
  overdue,
  'conflicting-conditions': conflictingConditions,
  'warning-events': warningEvents,
  'unhealthy-dependency': unhealthyDependency,
  'silent-status': silentStatus,
  'reverted-change': revertedChange,
  'stale-generation': staleGeneration,
  'spec-not-applied': specNotApplied,
  'stuck-progress': stuckProgress,
  'never-settles': neverSettles,
  flapping,
};
