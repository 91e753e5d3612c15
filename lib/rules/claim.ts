import { statusWrittenAt } from '@/lib/evidence/facts';
import { claimInFull } from '@/lib/model/verdict';
import { MINUTE } from '@/lib/model/time';
import type { Evidence, Grounds } from '@/lib/model/verdict';
import { successesOf } from './activity';
import { partsOf } from './advance';
import type { RuleContext } from './context';
import { currentRun, ERROR_LIFETIME } from './error-run';
import { declared, guessed, learned } from './rule';

export const reportsNothing = ({ facts: { status }, isStatusLeftOut }: RuleContext): boolean =>
  status.state === 'unknown' && !status.hasStatus && !isStatusLeftOut;

/** Opens a summary: "Reports Ready", "Reports phase: Creating", "Reports nothing". */
export function reports({ facts: { status } }: RuleContext): string {
  if (status.state === 'unknown' && status.claim.field === undefined) {
    return status.hasStatus ? 'Reports no state' : 'Reports nothing';
  }
  return `Reports ${status.claim.text.replace(/^(\w+)=True$/, '$1')}`;
}

export function claimEvidence({ facts, past, now }: RuleContext): Evidence {
  const at = past.stateSince ?? statusWrittenAt(facts) ?? facts.createdAt ?? now;
  return { source: 'status', at, text: claimInFull(facts.status.claim) };
}

/** Whether it gives no sign of trouble: it is ready, or says nothing about its health. */
export function admitsNothing({ facts: { status }, isStatusLeftOut }: RuleContext): boolean {
  return status.state === 'ready' || (status.state === 'unknown' && !isStatusLeftOut);
}

/** It is ready, or its status holds no state. A state that we cannot read may mean trouble, so it is left out. */
export const showsNoTrouble = ({ facts: { status } }: RuleContext): boolean =>
  status.state === 'ready' || (status.hasStatus && status.isInventoryOnly);

/** For some kinds `replicas` counts the copies beside each primary, or is left to an autoscaler. */
function runsWithNoReplicas(context: RuleContext): boolean {
  const { name } = context.facts.key;
  return (
    context.facts.replicas === 0 &&
    partsOf(context).some(({ key, state }) => key.name === name && (state.facts.replicas ?? 0) > 0)
  );
}

/** Why the rules that look behind a healthy status do not apply to it, if they do not. */
export function whyNothingIsHidden(context: RuleContext): string | undefined {
  const { finished, disabled } = context.facts.status;
  if (!admitsNothing(context)) {
    return context.isStatusLeftOut
      ? 'The input leaves out its status.'
      : 'Its status does not claim that all is well.';
  }
  if (finished) return 'It is a run that has ended.';
  return disabled && !runsWithNoReplicas(context) ? 'It is switched off.' : undefined;
}

export const isStatusRefused = ({ refusals }: RuleContext): boolean =>
  refusals.some(({ isStatus }) => isStatus);

export const neverHasStatus = ({ crd, profile }: RuleContext): boolean =>
  crd.declaresStatus === false || profile.status?.none === true;

/** Whether its kind has no state to report by design, as opposed to one that we cannot read. */
export function isConfiguration(context: RuleContext): boolean {
  const { facts, crd, siblings, isStatusLeftOut } = context;
  if (facts.status.state !== 'unknown' || isStatusLeftOut || isStatusRefused(context)) return false;
  if (facts.status.hasStatus) return facts.status.isInventoryOnly && siblings.reporting === 'none';
  if (neverHasStatus(context) || context.profile.status?.optional) return true;
  if (siblings.reporting !== 'none' || context.past.statusLostAt !== undefined) return false;
  return crd.mayReportState === false || (crd.declaresStatus === undefined && siblings.areMany);
}

/**
 * Why a resource with no status ought to have one, if there is a reason. That a CRD declares a status
 * is no reason, because generators give one to every kind. Nor is a mention in a log.
 */
export function whyStatusIsOwed(context: RuleContext): Grounds | undefined {
  const { facts, past, siblings, messages, crd, profile, now } = context;
  if (neverHasStatus(context) || profile.status?.optional) return undefined;
  if (isStatusRefused(context)) return declared('a refused status write in the audit log');
  if (past.statusLostAt !== undefined) return learned('the status that it had before');
  if (siblings.reportingOutlines.has(facts.outline) || siblings.reporting === 'most') {
    return learned('the statuses of resources like it');
  }
  if (crd.mayReportState === false) return undefined;
  const errors = messages.filter(
    ({ meaning, source, sender }) => meaning === 'error' && source === 'log' && !sender?.isOwned,
  );
  const run = currentRun(
    context,
    errors.filter(({ basis }) => basis !== 'guessed'),
  );
  const isFailingNow = run && run.last - run.first >= MINUTE && now < run.last + ERROR_LIFETIME;
  if (isFailingNow || run?.isFinal) return declared("its controller's errors about it");

  const isTakenOn =
    facts.hasOwnFinalizer || successesOf(context).some(({ wording }) => wording.isVouchedFor);
  const hasPlaceForState =
    crd.mayReportState ?? (profile.status?.conditions ?? profile.status?.state) !== undefined;
  if (isTakenOn && hasPlaceForState)
    return declared('the signs that its controller has begun work on it');
  if (errors.length > 0) return guessed("its controller's earlier errors about it");
  return siblings.reporting === 'some'
    ? guessed('the statuses of resources with a different kind of spec')
    : undefined;
}
