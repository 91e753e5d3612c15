import { isServiceAccount } from '@/lib/evidence/audit';
import type { Outage } from '@/lib/controllers/health';
import { statusWrittenAt } from '@/lib/evidence/facts';
import { lastTime } from '@/lib/evidence/message-series';
import { MINUTE } from '@/lib/model/time';
import { isWork } from './activity';
import { claimEvidence, isConfiguration, reports, reportsNothing, whyStatusIsOwed } from './claim';
import type { ControllerView, RuleContext } from './context';
import { getSelf, grepLog, kubectl } from './kubectl';
import { declared, fire, quiet, undecided } from './rule';
import type { Outcome, Rule } from './rule';

const isBehind = ({ facts: { status, generation = 0 } }: RuleContext): boolean =>
  (status.observedGeneration?.value ?? Infinity) < generation;

const isWaitingForAnswer = (context: RuleContext): boolean =>
  reportsNothing(context) || isBehind(context);

function outageFor(
  context: RuleContext,
  { health, kindOutage }: ControllerView,
): Outage | undefined {
  if (typeof health === 'object') return health;
  if (kindOutage?.isOnlyForWaiting && !isWaitingForAnswer(context)) return undefined;
  const isElsewhere = kindOutage?.namespaces?.includes(context.facts.key.namespace) === false;
  return isElsewhere ? undefined : kindOutage;
}

/** Why it does not matter to this resource that its controller is down, if it does not. */
function whyUnaffected(context: RuleContext, outage: Outage): string | undefined {
  const { facts, past, crd } = context;
  if (facts.deletion)
    return facts.deletion.finalizers.length > 0
      ? undefined
      : 'It is being deleted, and no finalizer holds it.';
  if (facts.status.finished) return 'It is a finished run, and needs no controller.';
  if (facts.status.state === 'suspended') {
    const askedAt = past.suspendedAt ?? facts.suspension?.write?.at ?? 0;
    const isUnseen = askedAt >= outage.since - MINUTE && askedAt > (statusWrittenAt(facts) ?? 0);
    return isUnseen ? undefined : 'It is suspended, and needs no controller.';
  }
  // Where the controller has never run, no sibling has a status, and only the CRD can tell.
  // A capture often lacks the CRD. Hard evidence for the choice of a controller then stands in for it.
  const mayHaveStatus = crd.declaresStatus ?? context.controller?.basis === 'declared';
  const expectsStatus = whyStatusIsOwed(context) !== undefined || mayHaveStatus;
  const hasNothingToSay = isConfiguration(context) || (reportsNothing(context) && !expectsStatus);
  return hasNothingToSay && !isBehind(context)
    ? 'It has no state that could be out of date.'
    : undefined;
}

function summaryOf(context: RuleContext, outage: string): string {
  const { deletion, status } = context.facts;
  if (context.isStatusLeftOut) return `Its controller ${outage}`;
  if (deletion) return `Waits for its finalizer to be removed, but its controller ${outage}`;
  if (status.state === 'suspended') return `Was suspended, but its controller ${outage}`;
  if (reportsNothing(context)) return `Has no status, and its controller ${outage}`;
  return `${reports(context)}, but its controller ${outage}`;
}

/** The pods and the Lease of a controller that is being refused look well, and only its log shows it. */
function commandFor(
  context: RuleContext,
  namespace: string,
  { evidence: [first] }: Outage,
): string {
  return first?.source === 'log' && first.origin && first.text.includes('forbidden')
    ? grepLog(context, first.origin, first.needs?.namespace, 'forbidden')
    : kubectl(context, namespace, 'get', 'pods,leases');
}

/** A conflict is not among these: a controller that reads again often finds nothing left to write. */
function refusedInAuditLog(context: RuleContext): Outcome | undefined {
  const refused = context.refusals.filter(
    ({ isStatus, refusal }) => isStatus && refusal?.code !== 409,
  );
  const [first, second] = refused;
  if (!first || !(second || isServiceAccount(first.user))) return undefined;
  const { kind } = context.facts.key;
  const trouble =
    refused.at(-1)?.refusal?.code === 403
      ? 'is forbidden to write the status'
      : 'writes a status that the API server rejects';
  return fire({
    summary: summaryOf(context, trouble),
    since: first.at,
    evidence: context.isStatusLeftOut ? [] : [claimEvidence(context)],
    command: getSelf(context),
    cause: { key: `refused ${kind} ${trouble}`, title: `The controller of ${kind} ${trouble}` },
    grounds: declared('the answers of the API server in its audit log'),
  });
}

export const controllerDown: Rule = {
  id: 'controller-down',
  severity: 'critical',
  grace: 2 * MINUTE,
  title: 'Its controller is not running, is stalled, or may not write the status',
  description: `The controller that maintains the resource's status is not doing so. Whatever the resource reports is out of date, and whatever it waits for will not come: a first status, a pause, or the removal of a finalizer.

A controller counts as down when it has no ready pod, was scaled to zero or deleted, has stopped renewing its Lease, or cannot list what it watches. It is down for one kind when it is forbidden to list that kind or to write its status, or when an audit log shows its status rejected as invalid. It is also down for the resources that wait for it when several edits have gone unanswered and it has done nothing since.

The finding closes when the controller works again.`,
  nextStep:
    'Get the controller working first: look at its pods, its log and its permissions. Until then, do not rely on the statuses of its resources.',
  caveats: [
    "The wrong workload was taken for the controller. The resource's page says why it was chosen, and a profile can name the right one.",
    'The controller is being run outside the cluster, and has had no reason to write this status since.',
  ],
  dependsOn: [],
  explains: [
    'orphaned',
    'stale-failure',
    'false-success',
    'unrecorded-outcome',
    'stuck-deletion',
    'error-logs',
    'overdue',
    'warning-events',
    'silent-status',
    'stale-generation',
    'spec-not-applied',
    'stuck-progress',
  ],
  check(context, grace) {
    const { controller, facts, messages } = context;
    const refused = refusedInAuditLog(context);
    if (refused) return refused;
    if (!controller) return undecided('Its controller was not found.');
    const { namespace, name, id, basis, because } = controller;
    const outage = outageFor(context, controller);
    if (!outage) {
      return controller.health === 'running'
        ? quiet('Its controller is running.')
        : undecided('Crosscheck cannot see whether its controller is running.');
    }
    const isWorkedOn = messages.some((one) => isWork(one) && lastTime(one) > outage.since + MINUTE);
    if (outage.isInferred && isWorkedOn)
      return quiet('Its controller has worked on it since it seemed to stall.');
    const excuse = whyUnaffected(context, outage);
    if (excuse) return quiet(excuse);
    const mayRunElsewhere = outage.isInferred || outage.isStopped;
    if (mayRunElsewhere && (statusWrittenAt(facts) ?? 0) > outage.since + grace + MINUTE) {
      return quiet('Its status has been written since its controller seemed to stop.');
    }

    const trouble = `${namespace ? `${namespace}/` : ''}${name} ${outage.what}`;
    return fire({
      summary: summaryOf(context, trouble),
      since: outage.since,
      dueAt: outage.since + grace,
      evidence: [claimEvidence(context), ...outage.evidence],
      command: commandFor(context, namespace, outage),
      cause: { key: `down ${id}`, title: `Controller ${trouble}, so its statuses are out of date` },
      grounds: { basis, on: `the choice of ${name} as its controller, because ${because}` },
    });
  },
};
