import type { RuleId } from '@/lib/model/verdict';

/** What to do about each rule's finding, in the words of its page under `docs/rules/`. */
export const NEXT_STEPS: Record<RuleId, string> = {
  'competing-controllers':
    'Decide which is meant to be in charge, and stop or suspend the other first.',
  'conflicting-conditions':
    'Believe the error: ready usually means that the last good state still stands, and that changes are not getting through.',
  'controller-down':
    'Mend the controller first: other findings on its resources are likely its symptoms.',
  'error-logs':
    'Read the quoted error. The status shows the last pass that succeeded, so recent edits have probably not been applied.',
  'false-success':
    'The work is probably done, and the status write was lost. Look for a failed update in the log. An edit, such as a new annotation, makes most controllers try again.',
  flapping: 'Open the timeline, and look at what comes just before each lapse.',
  'missing-reference':
    'Restore the object, or correct the name. The workload may be running on what it read earlier, and will fail at the next reconcile or restart.',
  'reverted-change':
    'Make the change where the controller gets its values from: Git, a template or a parent resource.',
  'silent-status':
    "Read the controller's log for its name. Check that the controller may update the status subresource, and that it watches this namespace.",
  'stale-failure':
    'Check the real thing. If it works, the status is a leftover, and anything that waits on it is blocked for nothing.',
  'stale-generation':
    "Treat the edit as not applied. Look for an error in the controller's log, or a controller that does not see this resource.",
  'starved-pool':
    'Open a stuck member to find out why. Deleting it usually makes the pool replace it.',
  'stuck-deletion':
    "Find the finalizer's controller, and read its log. Remove a finalizer by hand only once you know what it was to clean up.",
  'stuck-progress':
    'Find what it waits for: the reason in its status, its children, or the last lines in the log.',
  'suspend-ignored':
    'If a controller undid the suspension, suspend what applies this resource too, or make the change at its source.',
  'unhealthy-dependency': 'Open the dependency: it usually says honestly what is wrong.',
  'warning-events': "Read the events, and then the controller's log, which is not rate-limited.",
};
