import { firstTime } from '@/lib/evidence/trace';
import { earliest, latest } from '@/lib/model/extremes';
import { displayName, keyText } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import {
  admitsNothing,
  claimEvidence,
  neverHasStatus,
  reports,
  reportsNothing,
  whyStatusIsOwed,
} from './claim';
import type { CheckedReference, Dossier } from './dossier';
import { kubectl, kubectlGet } from './kubectl';
import { notYet, quiet } from './rule';
import type { Disagreement, Rule } from './rule';

/** A new resource and what it names are often applied together, in any order. */
const SILENT_GRACE = 5 * MINUTE;

/** A controller may write its status just before its output. */
const OUTPUT_GRACE = MINUTE;

const isAbsent = (reference: CheckedReference): boolean =>
  reference.presence === 'missing' ||
  (reference.presence === 'present' && reference.missingKeys.length > 0);

const isUnseen = (reference: CheckedReference): boolean =>
  reference.presence === 'unchecked' ||
  (reference.presence === 'present' && !!reference.keysUnchecked);

function isDue(dossier: Dossier, { optional, certain, role, target }: CheckedReference): boolean {
  if (optional || !certain) return false;
  // Plain configuration may be written ahead of the resources that it is for.
  const isPlain = reportsNothing(dossier) && !whyStatusIsOwed(dossier);
  if (isPlain && target.group !== '') return false;
  return role === 'input' || dossier.facts.status.state === 'ready';
}

function dueAt(dossier: Dossier, reference: CheckedReference, grace: number): Time {
  const { facts, past } = dossier;
  const goneAt = reference.presence === 'missing' ? reference.goneAt : undefined;
  const from = latest([goneAt, past.stateSince, facts.createdAt]) ?? 0;
  if (facts.status.state !== 'ready') return from + Math.max(grace, SILENT_GRACE);
  const wait = reference.role === 'output' ? Math.max(grace, OUTPUT_GRACE) : grace;
  return wait === 0 ? 0 : from + wait;
}

/** A status that has been ready for weeks says nothing of when the object went. */
function missingSince(dossier: Dossier, reference: CheckedReference): Time {
  const { traces, facts, now } = dossier;
  if (reference.presence === 'missing' && reference.goneAt !== undefined) return reference.goneAt;
  if (reportsNothing(dossier) && facts.createdAt !== undefined) return facts.createdAt;
  const complaints = traces.filter(
    (trace) => trace.meaning === 'error' && trace.text.includes(reference.target.name),
  );
  return earliest(complaints.map(firstTime)) ?? now;
}

function describe(dossier: Dossier, reference: CheckedReference): Disagreement {
  const { target, field } = reference;
  const keys = reference.presence === 'present' ? reference.missingKeys : [];
  const absence = dossier.isCapture ? 'is not in this capture' : 'does not exist';
  const lack = keys.length > 0 ? `has no key ${keys.join(' or ')}` : absence;
  const title = `${displayName(target)} ${lack}`;
  const since = missingSince(dossier, reference);
  const describeKeys = ['describe', dossier.kubectl.resourceName(target), target.name];
  return {
    target: keyText(target),
    summary: `${reports(dossier)}, but ${reference.role === 'output' ? 'its output ' : ''}${title}`,
    since,
    evidence: [
      claimEvidence(dossier),
      { source: 'reference', at: since, text: `${field}: ${target.name}` },
      { source: 'cluster', at: since, text: title },
    ],
    command:
      keys.length > 0
        ? kubectl(dossier, target.namespace, ...describeKeys)
        : kubectlGet(dossier, target),
    cause: { key: `missing ${keyText(target)} ${keys.join()}`, title },
  };
}

export const missingReference: Rule = {
  id: 'missing-reference',
  severity: 'critical',
  grace: 0,
  check(dossier, grace) {
    const { status } = dossier.facts;
    if (!admitsNothing(dossier)) return quiet('It does not report ready, and hides nothing.');
    if (reportsNothing(dossier) && neverHasStatus(dossier)) {
      return quiet('Its kind never has a status.');
    }
    if (status.finished) return quiet('It is a finished run, and needs nothing any more.');
    if (status.disabled) return quiet('It is switched off.');
    if (dossier.namespaceIsTerminating) return quiet('Its namespace is being deleted.');

    const due = dossier.references.filter((reference) => isDue(dossier, reference));
    const undecided = due.filter(isUnseen).map((reference) => keyText(reference.target));
    const absent = due.filter(isAbsent);
    if (absent.length === 0) {
      return { undecided, ...quiet('Nothing that it needs is known to be absent.') };
    }
    const overdue = absent.filter((reference) => dueAt(dossier, reference, grace) <= dossier.now);
    const dueTimes = absent.map((reference) => dueAt(dossier, reference, grace));
    const recheckAt = earliest(dueTimes.filter((time) => time > dossier.now));
    if (overdue.length === 0 && recheckAt !== undefined) {
      return { undecided, ...notYet('It is within its grace period.', recheckAt) };
    }
    return {
      found: overdue.map((reference) => describe(dossier, reference)),
      recheckAt,
      undecided,
    };
  },
};
