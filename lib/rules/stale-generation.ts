import { specWrittenAt } from '@/lib/evidence/facts';
import { MINUTE } from '@/lib/model/time';
import { isLeftAlone } from './activity';
import { claimEvidence, reports } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, guessed, quiet } from './rule';
import type { Rule } from './rule';

const UNDATED = guessed('an edit whose time is not recorded, and which may be only seconds old');

const AMBIGUOUS = guessed('a generation that writes to the status may have raised');

/**
 * With no status subresource, every write to the status raises the generation. Before Kubernetes 1.22
 * `managedFields` name no subresource even where there is one, so the CRD and a watched edit come first.
 */
function mayBeRaisedByStatus({ facts, past, crd }: RuleContext): boolean {
  if (crd.hasStatusSubresource || past.editedGeneration !== undefined) return false;
  if (facts.writes.length === 0) return crd.hasStatusSubresource === false;
  const editedAt = specWrittenAt(facts) ?? 0;
  return facts.writes.some(
    ({ status, isSubresource, at = 0 }) => status && !isSubresource && at >= editedAt,
  );
}

export const staleGeneration: Rule = {
  id: 'stale-generation',
  severity: 'warning',
  grace: 5 * MINUTE,
  title: 'Its status describes an older spec',
  description: `The generation that the status describes is behind \`metadata.generation\`, and the resource is neither failed nor suspended. The grace period counts from the first edit that was not observed. If the time of that edit is not known, and the status is only one generation behind, the finding is only a hint. That is so in a capture with no \`managedFields\`, which \`kubectl get --show-managed-fields\` includes. For a kind with no status subresource, writing the status raises the generation too, so only an edit that came after the last such write counts.

The finding closes when the observed generation catches up, or when the resource fails, is suspended or begins to progress.`,
  nextStep:
    "The status says nothing about the last edit, which may or may not have been applied. Look in the controller's log for an error or a refused status write.",
  caveats: ['The operator records the generation only after some kinds of edit.'],
  dependsOn: [],
  explains: ['spec-not-applied', 'stuck-progress'],
  check(context, grace) {
    const { facts, past, now, crd } = context;
    const { state, observedGeneration: observed, finished, claim } = facts.status;
    const generation = past.editedGeneration ?? facts.generation;
    if (!observed || generation === undefined) return quiet('It records no observed generation.');
    if (observed.value >= generation) return quiet('Its status describes the current spec.');
    const mayBeRaised = mayBeRaisedByStatus(context);
    if (mayBeRaised && (observed.value === generation - 1 || crd.hasStatusSubresource === false)) {
      return quiet('It has no status subresource, so writing the status raised its generation.');
    }
    if (state === 'failed' || state === 'suspended' || state === 'deleting') {
      return quiet(`It reports ${state}, which explains the lag.`);
    }
    if (finished) return quiet('It is a finished run, which edits no longer change.');

    const editedAt = past.behindSince ?? past.editedAt ?? specWrittenAt(facts);
    const since = editedAt ?? facts.marks.newestTime ?? facts.createdAt ?? 0;
    // Some controllers record the generation only when they are done with it.
    const hasReacted = state === 'progressing' && (claim.since ?? past.stateSince ?? 0) >= since;
    if (hasReacted) return quiet('It began to progress after the edit.');
    if (isLeftAlone(context, since)) return quiet('Its controller says that it is suspended.');

    const lag = `generation ${observed.value}, and the spec is at generation ${generation}`;
    const grounds = mayBeRaised ? AMBIGUOUS : declared(observed.field);
    // Several edits that are all unobserved are unlikely all to be fresh.
    const isMaybeFresh = editedAt === undefined && generation - observed.value < 2;
    return fire({
      summary: `${reports(context)} for ${lag}`,
      since: since || now,
      dueAt: since + grace,
      evidence: [
        claimEvidence(context),
        { source: 'status', at: since || now, text: `${observed.field}: ${observed.value}` },
        { source: 'history', at: since || now, text: `metadata.generation: ${generation}` },
      ],
      command: getSelf(context, '--show-managed-fields'),
      grounds: isMaybeFresh ? UNDATED : grounds,
    });
  },
};
