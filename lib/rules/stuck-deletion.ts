import { lastTime, newestFirst, toEvidence } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import { getSelf } from './kubectl';
import { afterGrace, quiet } from './rule';
import type { Rule } from './rule';

export const stuckDeletion: Rule = {
  id: 'stuck-deletion',
  severity: 'warning',
  grace: 15 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now, traces } = dossier;
    if (!facts.deletion) return quiet('It is not being deleted.');
    const { at: since, finalizers } = facts.deletion;
    if (finalizers.length === 0) return quiet('No finalizer holds it.');

    const advances = traces.map((trace) => trace.advancedAt);
    const stillSince = latest([since, past.advancedAt, ...advances]) ?? since;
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
