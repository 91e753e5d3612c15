import { statusWrittenAt } from '@/lib/evidence/facts';
import { newestFirst, toEvidence } from '@/lib/evidence/message-series';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { isLeftAlone } from './activity';
import { partsOf } from './advance';
import { isStatusRefused, reportsNothing, whyStatusIsOwed } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { fire, learned, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

function although(context: RuleContext): string {
  const { siblings, messages } = context;
  if (isStatusRefused(context)) return 'its controller tried to write one';
  if (messages.some(({ meaning, source }) => meaning === 'error' && source === 'log')) {
    return 'its controller has logged errors about it';
  }
  return siblings.reporting === 'none'
    ? 'its controller has begun work on it'
    : 'others of its kind have one';
}

/** A controller that writes only `observedGeneration`, or an id, has said nothing of how it went. */
function checkStateless(context: RuleContext): Outcome {
  const { facts, past, siblings, profile } = context;
  const { state, hasLanes, claim, disabled } = facts.status;
  if (state !== 'unknown' || hasLanes || claim.field !== undefined) {
    return quiet('It reports a state.');
  }
  const wasLost = past.statusLostAt !== undefined;
  const isOwed =
    wasLost || (siblings.reporting === 'most' && siblings.reportingOutlines.has(facts.outline));
  const since = past.statusLostAt ?? facts.createdAt;
  if (!isOwed || disabled || profile.status?.optional || since === undefined) {
    return quiet('It has a status, and nothing suggests that this should hold a state.');
  }
  if (isLeftAlone(context, since)) return quiet('Its controller says that it is suspended.');
  // Like a Job, many kinds get their first condition when they end.
  if (siblings.areRuns && partsOf(context).some((part) => !part.state.facts.status.finished)) {
    return quiet('It is a run whose work is still going on.');
  }
  const text = 'Its status has no condition, phase or other state';
  return fire({
    summary: wasLost
      ? 'Was ready, and now reports no state'
      : 'Reports no state, although most others of its kind do',
    since,
    evidence: [{ source: 'status', at: statusWrittenAt(facts) ?? since, text }],
    command: getSelf(context),
    grounds: learned(
      wasLost ? 'the status that it had before' : 'the statuses of resources like it',
    ),
  });
}

export const silentStatus: Rule = {
  id: 'silent-status',
  severity: 'warning',
  grace: 5 * MINUTE,
  title: 'It has no status, and should have one',
  description: `The resource has no status, although one is expected: it had one before, resources like it report a state, or its own controller is failing on it. One is also expected if its controller has put a finalizer on it and its CRD has a field for a state.

Resources are alike if they ask for the same class, shard or provider, and either their specs set the same fields or most of the kind reports. That a CRD declares a status is no reason to expect one, because generators give one to every kind.

A status that holds no state, such as only \`observedGeneration\`, counts as no status if the resource was ready before, or if most of its kind report a state. A run is excused while its work is still going on.

The finding closes when the resource reports a state.`,
  nextStep:
    "Search the controller's log for its name. Check that the controller may update the status, and that it watches this namespace.",
  caveats: [
    'The controller ignores this resource on purpose, because of a label or an annotation.',
    'The kind gets a status only in some setups. Set `status.none` in a profile.',
  ],
  dependsOn: [],
  explains: [],
  check(context) {
    const { facts, past, covered, messages } = context;
    if (context.isStatusLeftOut) return quiet('The input leaves out its status.');
    if (facts.status.hasStatus) return checkStateless(context);
    if (!reportsNothing(context)) return quiet('It reports something.');
    if (facts.status.disabled) return quiet('It is switched off.');
    const grounds = whyStatusIsOwed(context);
    if (!grounds) {
      const why = 'Nothing suggests that it should have a status.';
      return covered.logs || !context.controller ? quiet(why) : undecided(why);
    }
    const since = past.statusLostAt ?? facts.createdAt;
    if (since === undefined) return quiet('Its age is not known.');
    if (isLeftAlone(context, since)) return quiet('Its controller says that it is suspended.');

    const wasLost = past.statusLostAt !== undefined;
    const text = wasLost
      ? 'The status was removed'
      : 'It was created at this time, and has no status';
    const said = newestFirst(messages).slice(0, 2);
    return fire({
      summary: wasLost
        ? 'Had a status, and lost it'
        : `Has no status, although ${although(context)}`,
      since,
      evidence: [{ source: 'status', at: since, text }, ...said.map((one) => toEvidence(one))],
      command: getSelf(context),
      cause: {
        key: `silent ${kindName(facts.key)}`,
        title: `${facts.key.kind} resources are getting no status`,
      },
      grounds,
    });
  },
};
