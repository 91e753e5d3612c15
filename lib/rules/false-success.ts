import { lastTime, toEvidence } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { ONE_PASS, successesOf } from './activity';
import { lastAdvance } from './advance';
import { claimEvidence, reports, reportsNothing, whyStatusIsOwed } from './claim';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, learned, quiet, undecided } from './rule';
import type { Rule } from './rule';

interface Announcement {
  series: MessageSeries;
  at: Time;
}

function contradicts(later: MessageSeries, success: MessageSeries): boolean {
  // A failure to save the status is how a success gets lost, and no sign that there was none.
  if (lastTime(later) <= lastTime(success) + ONE_PASS || later.wording.isStatusWrite) return false;
  if (later.meaning === 'error') return true;
  // A controller that is still at work was announcing a step, unless a profile vouches for the words.
  const isStillAtWork = later.meaning === 'work' || later.wording.isOfAPart === true;
  return isStillAtWork && !success.wording.isVouchedFor;
}

/** The first announcement of success that is still the controller's last word. */
function standingAnnouncement(context: RuleContext, from: Time): Announcement | undefined {
  const isSilent = reportsNothing(context);
  const stands = (success: MessageSeries): boolean => {
    const { endsARun, onlyEndsAPass, isOfAPart } = success.wording;
    // A run's log is full of the successes of its steps.
    if (context.facts.status.running && !endsARun) return false;
    if (!isSilent && (onlyEndsAPass || isOfAPart)) return false;
    return !context.messages.some((later) => contradicts(later, success));
  };
  const announcements = successesOf(context)
    .filter(stands)
    .flatMap((series) => {
      // The pass that wrote the state may have logged a step's success. Only a profile can tell.
      const earliestTime =
        isSilent || series.wording.isVouchedFor ? from - ONE_PASS : from + ONE_PASS;
      const at = series.times.find((time) => time >= earliestTime);
      return at === undefined ? [] : [{ series, at }];
    });
  return announcements.sort((a, b) => a.at - b.at)[0];
}

export const falseSuccess: Rule = {
  id: 'false-success',
  severity: 'warning',
  grace: 10 * MINUTE,
  title: 'Success was announced, and the status never followed',
  description: `The controller announced success in a log line or an Event, but the status still reports progressing, or nothing. The announcement must be the controller's last word, unless a profile lists the phrase.

"Reconcile succeeded" is no announcement, because many controllers log it while they wait. Nor is the success of a part, such as a Service, "shard 3" or "5 of 8". For a run, the announcement must name its kind and no step.

The finding closes when the status follows, or advances.`,
  nextStep:
    'Check whether the work is done. If it is, the status write was lost, so look for a failed update in the log. An edit, such as a new annotation, makes most controllers try again.',
  caveats: [
    'The success was that of one step, and the controller then waits in silence. Add the words to `phrases.ignore` in a profile.',
  ],
  dependsOn: ['logs'],
  explains: ['unrecorded-outcome', 'silent-status', 'stale-generation', 'stuck-progress'],
  check(context, grace) {
    const { facts, past, covered } = context;
    const isSilent =
      reportsNothing(context) && (whyStatusIsOwed(context)?.basis ?? 'guessed') !== 'guessed';
    const { state, idle, running } = facts.status;
    const isUnderWay = state === 'progressing' && (!idle || running);
    if (!isSilent && !isUnderWay)
      return quiet('It does not report progressing, and lacks no status that it should have.');

    const began = past.sinceIsBound ? facts.createdAt : past.stateSince;
    const from = isSilent ? past.statusLostAt : latest([began, lastAdvance(context)]);
    const announcement = standingAnnouncement(context, from ?? 0);
    if (!announcement) {
      const why = 'Its controller has announced no success that the status should have followed.';
      // The announcement is made once, and is soon older than the logs and Events that can be read.
      return successesOf(context).length > 0 && covered.logs ? quiet(why) : undecided(why);
    }
    const { series, at } = announcement;
    const waitFrom = isSilent ? at : Math.max(at, past.stateSince ?? at);
    return fire({
      summary: `${reports(context)}, although its controller announced success`,
      since: at,
      dueAt: waitFrom + grace,
      evidence: [claimEvidence(context), toEvidence(series, at, at)],
      command: getSelf(context),
      cause: {
        key: `unrecorded ${kindName(facts.key)}`,
        title: `The controller of ${facts.key.kind} announces success, but does not record it in the status`,
      },
      grounds: series.wording.isVouchedFor
        ? declared('a phrase that a profile lists as announcing success')
        : learned('an announcement of success, with no error or further work after it'),
    });
  },
};
