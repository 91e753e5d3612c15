import { firstTime, toEvidence } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { earliest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { claimEvidence, reports, whyNothingIsHidden } from './claim';
import { currentRun, ERROR_LIFETIME, neverClears } from './error-run';
import type { ErrorRun } from './error-run';
import { getEvents } from './kubectl';
import { declared, fire, guessed, quiet, undecided } from './rule';
import type { Rule } from './rule';

const QUOTED = 3;

/** After its first burst, client-go lets one Event through every five minutes. */
const SHORTEST_SILENCE = 12 * MINUTE;

/** client-go rewrites a running series every 30 minutes, and looks for ended ones every 6. */
const SERIES_SILENCE = 36 * MINUTE;

const isWarning = (series: MessageSeries): boolean =>
  series.source === 'event' && (series.meaning === 'error' || neverClears(series));

/**
 * How long the warnings have gone on since the last recovery. An Event that began before it and has
 * been merged since shows only its end, so its own pace tells how much of it came after.
 */
function durationOf(run: ErrorRun): number {
  const merged = run.messages.filter((one) => firstTime(one) < run.first && one.count > 2);
  const paces = merged.map((one) => (run.last - firstTime(one)) / (one.count - 1));
  const isRepeating = paces.some((pace) => run.last - run.recovered >= 3 * pace);
  return isRepeating ? run.last - run.recovered : run.last - run.first;
}

function endOf(run: ErrorRun, duration: number): Time {
  if (run.messages.some(({ isRewrittenRarely }) => isRewrittenRarely)) {
    return run.last + SERIES_SILENCE;
  }
  const silence = Math.min(ERROR_LIFETIME, Math.max(SHORTEST_SILENCE, 2 * duration));
  return earliest([run.last + silence, run.lapsesAt]) ?? run.last;
}

export const warningEvents: Rule = {
  id: 'warning-events',
  severity: 'warning',
  grace: MINUTE,
  title: 'It reports ready, but the latest Events about it are Warnings',
  description: `The resource reports ready, or nothing, while the latest Events about it are Warnings that are newer than that report. A Normal event counts too if both its reason and its message tell of a failure. A Warning that does not repeat is only a hint. A policy's reports about other objects, deprecation notices and advice do not count. Nor do conflicts and waits, unless they never clear. Where no Event about the resource can be seen, those that its controller writes to its log are used.

The finding closes when a success or a transition to ready follows, or when the warnings stop for twice as long as they lasted (between 12 and 33 minutes). An Event with a \`series\` gets 36 minutes, because it is rewritten only every 30.`,
  nextStep: "Read the Events, and then the controller's log, which is not rate-limited.",
  caveats: [
    'The operator repeats advice as a Warning. Add its reason to `phrases.ignore` in a profile.',
  ],
  dependsOn: [],
  explains: ['silent-status', 'stale-generation'],
  check(context, grace) {
    const { covered, now } = context;
    const excuse = whyNothingIsHidden(context);
    if (excuse) return quiet(excuse);
    const unread = undecided('Events are not being read.');
    const warnings = context.messages.filter(isWarning);
    if (warnings.length === 0) {
      return covered.events ? quiet('No Warning event says that it is failing.') : unread;
    }
    const run = currentRun(context, warnings);
    if (!run) return quiet('A success or a healthy transition followed its warnings.');
    const duration = durationOf(run);
    const endsAt = endOf(run, duration);
    if (now >= endsAt) return covered.events ? quiet('Its warnings have stopped.') : unread;

    const isRepeated = duration >= grace;
    const areWarnings = run.messages.some(
      ({ basis, meaning }) => basis !== 'guessed' || meaning === 'retry',
    );
    const noun = areWarnings ? 'Warning' : 'failure';
    const what = isRepeated
      ? `the latest Events about it are repeated ${noun}s`
      : `the last Event about it is a ${noun}`;
    const quoted = run.messages.slice(0, QUOTED).map((series) => toEvidence(series));
    return fire(
      {
        summary: `${reports(context)}, but ${what}`,
        since: run.last - duration,
        evidence: [claimEvidence(context), ...quoted],
        command: getEvents(context),
        grounds:
          isRepeated || run.isFinal
            ? declared(`${noun}s in Events that are newer than its status`)
            : guessed(`a ${noun} that was not repeated`),
      },
      endsAt,
    );
  },
};
