import type { LaneReading } from '@/lib/model/history';
import { displayName } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import type { CheckedReference } from '@/lib/rules/dossier';
import { TONE_OF_STATE } from '@/lib/status/signal';
import type { State } from './resource';
import { shared } from './shared-text';

/** The lanes of a timeline that follow from the object alone. */
export function stateLanes({ facts, past }: State): LaneReading[] {
  const { state, claim, lanes } = facts.status;
  const since = past.sinceIsBound ? undefined : past.stateSince;
  const { reason, message } = claim;
  const reported: LaneReading = {
    kind: 'reported',
    type: 'Reported',
    status: state,
    tone: TONE_OF_STATE[state],
    reason,
    message,
    since,
  };
  if (facts.generation === undefined) return [reported, ...lanes];
  const status = String(past.editedGeneration ?? facts.generation);
  const createdAt = facts.generation === 1 ? facts.createdAt : undefined;
  return [
    reported,
    ...lanes,
    { kind: 'generation', type: 'generation', status, tone: 'neutral', since: createdAt },
  ];
}

export function referenceLane(
  reference: CheckedReference,
  createdAt: Time,
): LaneReading | undefined {
  if (reference.presence === 'unchecked') return undefined;
  const [kind, type] = ['reference', shared(displayName(reference.target))] as const;
  if (reference.presence === 'missing') {
    const tone = reference.optional || reference.role === 'output' ? 'neutral' : 'bad';
    return { kind, type, status: 'missing', tone, since: reference.goneAt };
  }
  const { found, missingKeys } = reference;
  if (missingKeys.length > 0) {
    return {
      kind,
      type,
      status: 'incomplete',
      tone: 'bad',
      reason: `no key ${missingKeys.join(', ')}`,
    };
  }
  const since = found.createdAt && Math.max(found.createdAt, createdAt);
  return { kind, type, status: 'present', tone: 'good', since };
}
