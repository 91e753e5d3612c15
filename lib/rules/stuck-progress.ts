import { newestFirst, toEvidence } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { formatDuration, MINUTE } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { isLeftAlone } from './activity';
import { lastAdvance, lastMilestone } from './advance';
import { claimEvidence, reports } from './claim';
import type { Dossier } from './dossier';
import { getSelf } from './kubectl';
import { afterGrace, quiet } from './rule';
import type { Rule } from './rule';

/** "Far longer" than its kind normally takes. */
const TIMES_USUAL = 3;

/** Runs of one kind do very different work, so one has to stand out much further. */
const TIMES_USUAL_RUN = 10;
const GRACES_FOR_A_RUN = 4;

/** A run is stuck only if nothing works for it: its parts are all over, or it outlasts all reason. */
function patienceWithRun(
  { neighbourhood, self, usualDuration }: Dossier,
  grace: number,
): number | undefined {
  const parts = neighbourhood
    .childrenOf(self)
    .flatMap(({ key, state }) =>
      state && key.kind !== 'PersistentVolumeClaim' ? [state.facts.status] : [],
    );
  if (parts.some(({ state, finished, running }) => running || (state === 'ready' && !finished)))
    return undefined;
  if (parts.length > 0 && parts.every(({ finished }) => finished)) return grace;
  if (usualDuration === undefined) return undefined;
  return Math.max(GRACES_FOR_A_RUN * grace, TIMES_USUAL_RUN * usualDuration);
}

function comparison({ usualDuration, facts }: Dossier, at: number): Evidence[] {
  if (usualDuration === undefined) return [];
  const text = `Other ${facts.key.kind} resources were ready in about ${formatDuration(usualDuration)}`;
  return [{ source: 'history', at, text }];
}

export const stuckProgress: Rule = {
  id: 'stuck-progress',
  severity: 'warning',
  grace: 30 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now, usualDuration = 0 } = dossier;
    if (facts.status.state !== 'progressing') return quiet('It does not report progressing.');
    const { idle, running, disabled } = facts.status;
    if ((idle && !running) || disabled) return quiet('It is waiting as designed.');
    const patience = running
      ? patienceWithRun(dossier, grace)
      : Math.max(grace, TIMES_USUAL * usualDuration);
    if (patience === undefined) return quiet('It is a run, which takes as long as its work does.');
    const since = past.stateSince;
    if (since === undefined) return quiet('Nothing says when it began.');

    const stillSince = latest([since, lastAdvance(dossier), lastMilestone(dossier)]) ?? since;
    if (isLeftAlone(dossier, stillSince)) return quiet('Its controller says that it is suspended.');
    const errors = dossier.traces.filter((trace) => trace.meaning === 'error');
    return afterGrace(now, stillSince, patience, () => ({
      summary: `${reports(dossier)}, and shows no sign of advancing`,
      since,
      evidence: [
        claimEvidence(dossier),
        { source: 'history', at: stillSince, text: 'The last sign of advancing' },
        ...comparison(dossier, since),
        ...newestFirst(errors)
          .slice(0, 2)
          .map((trace) => toEvidence(trace)),
      ],
      command: getSelf(dossier),
    }));
  },
};
