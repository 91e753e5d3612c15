import { specWrittenAt } from '@/lib/evidence/facts';
import { MINUTE } from '@/lib/model/time';
import { isLeftAlone } from './activity';
import { claimEvidence, reports } from './claim';
import { getSelf } from './kubectl';
import { afterGrace, quiet } from './rule';
import type { Rule } from './rule';

export const staleGeneration: Rule = {
  id: 'stale-generation',
  severity: 'warning',
  grace: 5 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now } = dossier;
    const { state, observedGeneration: observed, finished, claim } = facts.status;
    const generation = past.editedGeneration ?? facts.generation;
    if (!observed || generation === undefined) return quiet('It records no observed generation.');
    if (observed.value >= generation) return quiet('Its status describes the current spec.');
    if (state === 'failed' || state === 'suspended' || state === 'deleting') {
      return quiet(`It reports ${state}, which explains the lag.`);
    }
    if (finished) return quiet('It is a finished run, which edits no longer change.');

    const editedAt = past.behindSince ?? past.editedAt ?? specWrittenAt(facts);
    const since = editedAt ?? facts.marks.newestTime ?? facts.createdAt ?? 0;
    // Some controllers record the generation only when they are done with it.
    const hasReacted = state === 'progressing' && (claim.since ?? past.stateSince ?? 0) >= since;
    if (hasReacted) return quiet('It began to progress after the edit.');
    if (isLeftAlone(dossier, since)) return quiet('Its controller says that it is suspended.');

    const lag = `generation ${observed.value}, and the spec is at generation ${generation}`;
    return afterGrace(now, since, grace, () => ({
      summary: `${reports(dossier)} for ${lag}`,
      since: since || now,
      evidence: [
        claimEvidence(dossier),
        { source: 'status', at: since || now, text: `${observed.field}: ${observed.value}` },
        { source: 'history', at: since || now, text: `metadata.generation: ${generation}` },
      ],
      command: getSelf(dossier, '--show-managed-fields'),
    }));
  },
};
