import { lastTime, newestFirst, toEvidence } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { lastMilestone, ownAdvance } from './advance';
import type { Dossier } from './dossier';
import { getSelf } from './kubectl';
import { afterGrace, quiet } from './rule';
import type { Rule } from './rule';

/** The last sign that the clean-up is getting anywhere, such as a turn to the next child. */
function lastCleanUp(dossier: Dossier): Time | undefined {
  const { self, neighbourhood, traces } = dossier;
  return latest([
    ownAdvance(self),
    lastMilestone(dossier),
    ...traces.map((trace) => trace.advancedAt),
    ...neighbourhood.childrenOf(self).map(({ state }) => state?.facts.deletion?.at),
  ]);
}

export const stuckDeletion: Rule = {
  id: 'stuck-deletion',
  severity: 'warning',
  grace: 15 * MINUTE,
  check(dossier, grace) {
    const { facts, now, traces } = dossier;
    if (!facts.deletion) return quiet('It is not being deleted.');
    const { at: since, finalizers } = facts.deletion;
    if (finalizers.length === 0) return quiet('No finalizer holds it.');

    const stillSince = latest([since, lastCleanUp(dossier)]) ?? since;
    const holders = `${finalizers.length > 1 ? 'finalizers' : 'finalizer'} ${finalizers.join(', ')}`;
    const said = newestFirst(traces.filter((trace) => lastTime(trace) >= since));
    return afterGrace(now, stillSince, grace, () => ({
      summary: `Is still deleting, held by ${holders}`,
      since,
      evidence: [
        { source: 'status', at: since, text: `metadata.deletionTimestamp is set, with ${holders}` },
        ...said.slice(0, 2).map((trace) => toEvidence(trace)),
      ],
      command: getSelf(dossier),
      cause: { key: `finalizers ${finalizers.join()}`, title: `Deletion is held up by ${holders}` },
    }));
  },
};
