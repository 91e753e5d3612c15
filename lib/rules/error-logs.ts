import { firstTime, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { MINUTE } from '@/lib/model/time';
import { admitsNothing, claimEvidence, reports } from './claim';
import type { Dossier } from './dossier';
import { currentRun, ERROR_LIFETIME, isPersistent, neverClears } from './error-run';
import type { ErrorRun } from './error-run';
import { grepLog } from './kubectl';
import { fire, quiet, undecided } from './rule';
import type { Disagreement, Rule } from './rule';

const QUOTED = 3;

function isError(trace: Trace): boolean {
  if (trace.source !== 'log') return false;
  if (trace.meaning === 'retry') return neverClears(trace);
  // A database logs its clients' mistakes too. Only one error, over and over, is about the pod.
  return trace.meaning === 'error' && (!trace.speaker?.owned || isPersistent(trace));
}

function describe(dossier: Dossier, run: ErrorRun, newest: Trace): Disagreement {
  const { kind } = dossier.facts.key;
  const speaker = newest.speaker?.owned
    ? 'one of its pods keeps logging errors'
    : 'its controller keeps logging errors about it';
  // The oldest wording stays put while the run lasts, and so does the group that it names.
  const oldest = run.traces.reduce((a, b) => (firstTime(b) < firstTime(a) ? b : a));
  return {
    summary: `${reports(dossier)}, but ${speaker}`,
    since: run.first,
    evidence: [
      claimEvidence(dossier),
      ...run.traces.slice(0, QUOTED).map((trace) => toEvidence(trace)),
    ],
    command: grepLog(dossier, newest.origin, newest.needs?.namespace),
    cause: {
      key: `errors ${kind} ${oldest.fingerprint}`,
      title: `The same error keeps being logged about ${kind} resources that do not admit it`,
    },
  };
}

export const errorLogs: Rule = {
  id: 'error-logs',
  severity: 'critical',
  grace: MINUTE,
  check(dossier, grace) {
    const { covered, now, facts } = dossier;
    if (!admitsNothing(dossier)) return quiet('It does not report ready, and hides nothing.');
    if (facts.status.disabled) return quiet('It is switched off.');

    const errors = dossier.traces.filter(isError);
    if (errors.length === 0) {
      return covered.logs
        ? quiet('No error about it was logged.')
        : undecided('Its log is not being read.');
    }
    const run = currentRun(dossier, errors);
    const [newest] = run?.traces ?? [];
    if (!run || !newest) return quiet('A success or a healthy transition followed its errors.');
    if (run.last - run.first < grace) return quiet('Its errors have not lasted long enough.');

    const endsAt = Math.min(run.last + ERROR_LIFETIME, run.lapsesAt ?? Infinity);
    if (now < endsAt) return fire(describe(dossier, run, newest), endsAt);
    const why = 'Its errors have stopped.';
    return covered.logs ? quiet(why) : undecided(why);
  },
};
