import { firstTime, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { earliest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import { admitsNothing, claimEvidence, reports } from './claim';
import { currentRun, ERROR_LIFETIME, neverClears } from './error-run';
import type { ErrorRun } from './error-run';
import { getEvents } from './kubectl';
import { fire, quiet, undecided } from './rule';
import type { Rule } from './rule';

const QUOTED = 3;

/** Past their burst, a controller's Events get through once in five minutes. */
const SHORTEST_SILENCE = 12 * MINUTE;

const isWarning = (trace: Trace): boolean =>
  trace.source === 'event' && (trace.meaning === 'error' || neverClears(trace));

/**
 * How long the warnings have gone on since the last recovery. An Event that began before it and has
 * been merged since shows only its end, so its own pace tells how much of it came after.
 */
function durationOf(run: ErrorRun): number {
  const merged = run.traces.filter((trace) => firstTime(trace) < run.first && trace.count > 2);
  const paces = merged.map((trace) => (run.last - firstTime(trace)) / (trace.count - 1));
  const isRepeating = paces.some((pace) => run.last - run.recovered >= 3 * pace);
  return isRepeating ? run.last - run.recovered : run.last - run.first;
}

export const warningEvents: Rule = {
  id: 'warning-events',
  severity: 'warning',
  grace: MINUTE,
  check(dossier, grace) {
    if (!admitsNothing(dossier)) return quiet('It does not report ready, and hides nothing.');
    if (dossier.facts.status.disabled) return quiet('It is switched off.');
    const warnings = dossier.traces.filter(isWarning);
    if (warnings.length === 0) {
      const why = 'There is no Warning event about its own working.';
      return dossier.covered.events ? quiet(why) : undecided('Events are not being read.');
    }
    const run = currentRun(dossier, warnings);
    if (!run) return quiet('A success or a healthy transition followed its warnings.');
    const duration = durationOf(run);
    if (duration < grace) return quiet('Its warnings have not lasted long enough.');

    const silence = Math.min(ERROR_LIFETIME, Math.max(SHORTEST_SILENCE, 2 * duration));
    const endsAt = earliest([run.last + silence, run.lapsesAt]) ?? run.last;
    if (dossier.now >= endsAt) {
      return dossier.covered.events
        ? quiet('Its warnings have stopped.')
        : undecided('Events are not being read.');
    }
    return fire(
      {
        summary: `${reports(dossier)}, but Warning events about it keep arriving`,
        since: run.last - duration,
        evidence: [
          claimEvidence(dossier),
          ...run.traces.slice(0, QUOTED).map((trace) => toEvidence(trace)),
        ],
        command: getEvents(dossier),
      },
      endsAt,
    );
  },
};
