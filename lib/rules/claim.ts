import { statusWrittenAt } from '@/lib/evidence/facts';
import { claimInFull } from '@/lib/model/claim-in-full';
import type { Evidence } from '@/lib/model/verdict';
import type { Dossier } from './dossier';

/** Opens a summary: "Reports Ready", "Reports phase: Creating", "Reports nothing". */
export function reports({ facts: { status } }: Dossier): string {
  if (!status.hasStatus && status.state === 'unknown') return 'Reports nothing';
  return `Reports ${status.claim.text.replace(/^(\w+)=True$/, '$1')}`;
}

export function claimEvidence({ facts, past, now }: Dossier): Evidence {
  const at = past.stateSince ?? statusWrittenAt(facts) ?? facts.createdAt ?? now;
  return { source: 'status', at, text: claimInFull(facts.status.claim) };
}

export const reportsNothing = ({ facts: { status } }: Dossier): boolean =>
  status.state === 'unknown' && !status.hasStatus;

/** Whether it gives no sign of trouble: it is ready, or says nothing about its health. */
export function admitsNothing({ facts: { status } }: Dossier): boolean {
  return status.state === 'ready' || status.state === 'unknown';
}

export const neverHasStatus = ({ declaresStatus, profile }: Dossier): boolean =>
  declaresStatus === false || profile.status?.none === true;

/** Why a resource with no status ought to have one, if there is a reason. */
export function whyStatusIsOwed(dossier: Dossier): string | undefined {
  if (neverHasStatus(dossier)) return undefined;
  const { past, reportingSiblings, traces, declaresStatus } = dossier;
  if (past.statusLostAt !== undefined) return 'it had one';
  if (traces.some((trace) => trace.source === 'log' && trace.meaning === 'error')) {
    return 'its controller logs errors about it';
  }
  if (reportingSiblings > 0) return 'others of its kind have one';
  const isSpokenOf = traces.some(
    (trace) => trace.meaning !== 'other' && trace.meaning !== 'suspended',
  );
  return declaresStatus && isSpokenOf
    ? 'its CRD declares one and its controller works on it'
    : undefined;
}
