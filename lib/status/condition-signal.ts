import type { KindProfile } from '@/lib/profiles/schema';
import type { ConditionRole } from './condition-role';
import { isBluntFailure, meaningOf } from './meaning';
import { STATE_OF_MEANING } from './signal';
import type { Signal } from './signal';

interface Written {
  type: string;
  role: ConditionRole;
  status: string;
  reason?: string;
  message?: string;
  severity?: string;
}

type Said = Pick<Signal, 'state' | 'meaning'>;

const SILENT: Said = { state: 'unknown' };
const GOOD: Said = { state: 'ready', meaning: 'good' };
const BUSY: Said = { state: 'progressing', meaning: 'busy' };
const FAILED: Said = { state: 'failed', meaning: 'failed' };

/** Types whose being False is a refusal, and not a step still to come. */
const VERDICT = /(accepted|admitted|valid|validated|healthy|succeeded|success|compliant)$/i;
const NOT_APPLICABLE =
  /(unused|skipped|not(required|needed|applicable|requested|enabled|configured))$/i;
const NONE_ASKED_FOR = /^No[A-Z]\w*(Required|Needed|Requested|Configured)$/;
const ADMISSION = /^(Accepted|Admitted|Valid|ResolvedRefs)$/;
/** Types that say that a run is over, and leave it to their reason to say how. */
const ENDING = /^(Completed?|Finished|Done)$/;

const AT_REST =
  /(available|ready|asexpected)$|^(reconciled|deployed|synced|uptodate|idle|stable|healthy)$/i;

function whyNot({ reason, message }: Written): Said['meaning'] {
  const meaning = meaningOf(reason);
  // The reason says that it waits, and only the message what for.
  if (meaning === 'busy' && meaningOf(message) === 'waiting') return 'waiting';
  if (meaning && meaning !== 'good' && meaning !== 'done') return meaning;
  const told = meaningOf(message);
  // A sentence that says "not" only repeats that the condition is False.
  return told === 'good' || told === 'done' || told === 'lacking' ? undefined : told;
}

/** The step does not apply, or something steady, such as replicating, goes on in its place. */
function isByDesign({ reason = '' }: Written): boolean {
  if (NOT_APPLICABLE.test(reason) || NONE_ASKED_FOR.test(reason)) return true;
  return reason !== 'Running' && reason.endsWith('ing') && meaningOf(reason) === 'good';
}

/** A condition that should be True, and is not. */
function unmet(written: Written): Said {
  const { type, role, status, severity } = written;
  if (role === 'step' && isByDesign(written)) return SILENT;
  const meaning = whyNot(written);
  if (severity === 'Error') return FAILED;
  if (meaning === 'paused') return { state: 'suspended', meaning };
  if (meaning === 'off' && status === 'Unknown') return { state: 'progressing' };
  if (meaning === 'off') return { state: role === 'step' ? 'unknown' : 'suspended', meaning };
  if (severity === 'Info') return BUSY;
  if (meaning === 'failed') {
    // A step that could not be checked has not failed.
    if (role === 'step' && status === 'Unknown') return { state: 'progressing' };
    return { state: 'failed', meaning: severity ? 'lacking' : meaning };
  }
  if (meaning && meaning !== 'lacking' && meaning !== 'unready') {
    return { state: 'progressing', meaning };
  }
  if (status === 'False' && ADMISSION.test(type)) return FAILED;
  const isRefusal =
    role === 'summary' || (role === 'sync' ? meaning !== 'unready' : VERDICT.test(type));
  const isFailure = status === 'False' && (isRefusal || meaning === 'lacking');
  return { state: isFailure ? 'failed' : 'progressing', meaning };
}

function positive(written: Written): Said {
  const { type, role, status, reason } = written;
  if (status === 'False' || status === 'Unknown') return unmet(written);
  if (status !== 'True') {
    const meaning = meaningOf(status);
    return meaning ? { state: STATE_OF_MEANING[meaning], meaning } : SILENT;
  }
  if (ENDING.test(type) && meaningOf(reason) === 'failed') return FAILED;
  if (role !== 'summary' && isBluntFailure(reason)) return FAILED;
  // What is running here is the reconciliation, not the thing that it manages.
  const isPass =
    type === 'Running' && reason === type && /^$|reconcil/i.test(written.message ?? '');
  return isPass ? BUSY : GOOD;
}

function failure({ type, status, reason, severity }: Written, profile: KindProfile): Said {
  if (status === 'False') return GOOD;
  if (severity === 'Info' || severity === 'Warning') return SILENT;
  if (profile.status?.conditions?.failure?.includes(type)) return FAILED;
  if (status !== 'True') return /^error$/i.test(type) ? FAILED : SILENT;
  const meaning = meaningOf(type) ?? 'failed';
  if (meaning === 'failed' || meaningOf(reason) === 'failed') return FAILED;
  return meaningOf(reason) === 'busy' ? BUSY : { state: 'failed', meaning: 'lacking' };
}

function activity({ status, reason }: Written): Said {
  const meaning = meaningOf(reason);
  if (meaning === 'paused') return { state: 'suspended', meaning };
  if (status !== 'True') return meaning === 'failed' ? FAILED : SILENT;
  if (meaning === 'waiting') return { state: 'progressing', meaning };
  if (/(fail(ed|ure)|error)$/i.test(reason ?? '') && meaning === 'failed') return FAILED;
  // Workloads leave `Progressing=True` in place, and say in its reason that the rollout is over.
  const isOver = meaning === 'done' || AT_REST.test(reason ?? '');
  return isOver && meaning !== 'unready' && meaning !== 'busy' ? GOOD : BUSY;
}

/** What one condition says on its own, once its polarity and its reason are taken into account. */
export function signalOf(written: Written, profile: KindProfile): Said {
  switch (written.role) {
    case 'advisory':
      return SILENT;
    case 'failure':
      return failure(written, profile);
    case 'activity':
      return activity(written);
    case 'pause':
      if (written.status !== 'True') return SILENT;
      return { state: 'suspended', meaning: meaningOf(written.type) };
    case 'other': {
      const meaning = meaningOf(written.reason);
      if (written.status === 'True' && isBluntFailure(written.reason)) return FAILED;
      if (written.status === 'True') return meaning === 'done' ? GOOD : SILENT;
      const isError = written.status === 'False' && meaning === 'failed' && !written.severity;
      return isError ? FAILED : SILENT;
    }
    default:
      return positive(written);
  }
}
