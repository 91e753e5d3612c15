import { statusWrittenAt } from '@/lib/evidence/facts';
import { firstTime, lastTime, timesOf, toEvidence } from '@/lib/evidence/message-series';
import type { MessageSeries } from '@/lib/evidence/message-series';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Grounds } from '@/lib/model/verdict';
import { isWork, ONE_PASS } from './activity';
import { claimEvidence, reports, whyNothingIsHidden } from './claim';
import type { RuleContext } from './context';
import { currentRun, ERROR_LIFETIME, isPersistent, neverClears, wasRestarted } from './error-run';
import type { ErrorRun } from './error-run';
import { grepLog } from './kubectl';
import { declared, fire, guessed, learned, quiet, undecided } from './rule';
import type { Disagreement, Outcome, Rule } from './rule';

const QUOTED = 3;
const GAVE_UP = declared('a log line in which its controller says that it will not try again');
export const OWN_PODS = declared('one error that a pod of its own has logged over and over');

function isError(series: MessageSeries): boolean {
  if (series.source !== 'log') return false;
  if (series.meaning === 'retry') return neverClears(series);
  // A database logs its clients' mistakes too. Only one error, over and over, is about the pod.
  return series.meaning === 'error' && (!series.sender?.isOwned || isPersistent(series));
}

/** A missing permission is one problem of the controller, and is over as soon as it is granted. */
function isLeftToControllerDown({ controller }: RuleContext, { wording }: MessageSeries): boolean {
  if (!wording.isStatusForbidden || !controller) return false;
  return controller.hasRegainedPermission || controller.kindOutage?.isOfStatusWrites === true;
}

/** A failure that is logged below the error level is real if it keeps being where a pass ends. */
function endsEveryPass({ messages }: RuleContext, series: MessageSeries): boolean {
  const last = lastTime(series);
  const isLasting = series.count >= 3 && last - firstTime(series) >= 10 * MINUTE;
  const wentOn = messages.some(
    (one) => isWork(one) && one.times.some((at) => at > last && at <= last + ONE_PASS),
  );
  return series.wording.givesCause === true && isLasting && !wentOn;
}

function describe(
  context: RuleContext,
  run: ErrorRun,
  what: string,
  grounds: Grounds,
): Disagreement {
  const { kind } = context.facts.key;
  const newest = run.messages[0];
  // The oldest wording stays the same while the errors last, so the group that it names does too.
  const oldest = run.messages.reduce((a, b) => (firstTime(b) < firstTime(a) ? b : a));
  const isFromOwnPod = run.messages.every(({ sender }) => sender?.isOwned);
  const isStated = run.messages.some(
    (one) => one.basis !== 'guessed' || neverClears(one) || endsEveryPass(context, one),
  );
  const stated = isFromOwnPod && grounds.basis !== 'guessed' ? OWN_PODS : grounds;
  return {
    summary: `${reports(context)}, but ${isFromOwnPod ? 'one of its pods has logged one error over and over' : what}`,
    since: run.first,
    evidence: [
      claimEvidence(context),
      ...run.messages.slice(0, QUOTED).map((series) => toEvidence(series, undefined, run.first)),
    ],
    command: grepLog(context, newest?.origin ?? '', newest?.needs?.namespace),
    cause: {
      key: `errors ${kind} ${oldest.fingerprint}`,
      title: `The same error is logged about ${kind} resources that do not report it`,
    },
    grounds: isStated ? stated : guessed('the words of log lines that are not marked as errors'),
  };
}

/**
 * Most controllers say nothing when a retry works, so a short burst of errors is usually over. It is
 * the last word only for a controller that logs each pass, where a retry would have shown.
 */
function nextPassDueAt({ messages }: RuleContext, run: ErrorRun, grace: number): Time | undefined {
  const work = timesOf(messages.filter(isWork));
  if (!work.some((time) => time >= run.last - ONE_PASS)) return undefined;
  const passes = work.filter((time, index) => time - (work[index - 1] ?? 0) > ONE_PASS);
  const [before = 0, last = 0] = passes.slice(-2);
  return run.last + Math.max(grace, passes.length > 2 ? 2 * (last - before) : 0);
}

function checkBurst(context: RuleContext, run: ErrorRun, grace: number): Outcome {
  const { messages, facts, now, covered } = context;
  const hasWorkedSince =
    messages.some((series) => isWork(series) && lastTime(series) > run.last) ||
    (statusWrittenAt(facts) ?? 0) > run.last + ONE_PASS;
  if (hasWorkedSince)
    return quiet('Its controller worked on it again after a short burst of errors.');

  const what = "its controller's last word on it is an error";
  const endsAt = run.last + ERROR_LIFETIME;
  const passDueAt = covered.logs ? nextPassDueAt(context, run, grace) : undefined;
  if (passDueAt !== undefined) {
    const grounds = learned('a log that shows every pass of its controller, and none since');
    return fire({ ...describe(context, run, what, grounds), dueAt: passDueAt }, endsAt);
  }
  const graceEndsAt = run.first + grace;
  return now < graceEndsAt
    ? fire(describe(context, run, what, declared('an error in its log')), graceEndsAt)
    : fire(describe(context, run, what, guessed('an error that was not repeated')), endsAt);
}

export const errorLogs: Rule = {
  id: 'error-logs',
  severity: 'warning',
  harmShownBy: ['unhealthy-dependency'],
  grace: MINUTE,
  title: "It reports ready, but its controller's last word on it is an error",
  description: `The resource reports ready, or nothing, while the last thing that its own controller said about it is a failure. That is so in three cases:

- The errors have repeated for the grace period, with no success after them.
- The controller said that it will not try again, as with a terminal error or "giving up". Once is enough.
- The controller logs every pass, and its last pass ended in an error.

Most controllers say nothing when a retry works, so any other single error is only a hint. So are lines below the error level that only sound like errors, unless one tells of a refusal or a failed connection, and has ended pass after pass for 10 minutes. Conflicts and waits are not errors, unless one repeats five times over 10 minutes. An error in a pod that the resource owns must repeat as long, because a database also logs its clients' mistakes.

The finding is critical if something that the resource names or owns is unhealthy as well.

It closes when a success or a transition to ready follows. It also closes when the next retry brings no error, and there is a sign that the controller got further: it logged other work, wrote the status or created something, the spec was edited, an object that the resource names was created, or the controller's pod was replaced. With no such sign, the finding says that the errors have stopped and that no success is known, and closes after 33 minutes, which is twice the longest back-off. If the controller gave up, silence does not close it.`,
  nextStep:
    'Read the quoted error, and check whether what the resource manages still works. Its status does not reflect this error.',
  caveats: [
    'The operator logs something harmless as an error on every pass. Add its words to `phrases.ignore` in a profile.',
  ],
  dependsOn: ['logs'],
  explains: [
    'conflicting-conditions',
    'warning-events',
    'silent-status',
    'stale-generation',
    'spec-not-applied',
  ],
  check(context, grace) {
    const { covered, now, facts, messages, open } = context;
    const excuse = whyNothingIsHidden(context);
    if (excuse) return quiet(excuse);

    const errors = messages.filter((one) => isError(one) && !isLeftToControllerDown(context, one));
    if (errors.length === 0) {
      // After a restart, the line in which the controller gave up may be older than the log we get.
      const gaveUp = open.find(({ grounds }) => grounds?.on === GAVE_UP.on);
      const isUnanswered =
        gaveUp && !messages.some(isWork) && (statusWrittenAt(facts) ?? 0) <= gaveUp.since + MINUTE;
      if (isUnanswered)
        return undecided('Its controller gave up, and has logged nothing about it since.');
      return covered.logs
        ? quiet('No error about it was logged.')
        : undecided("Its controller's log is not being read.");
    }
    const run = currentRun(context, errors);
    if (!run) return quiet('A success or a healthy transition followed its errors.');

    const standsForGood = run.isFinal && !wasRestarted(context, run.messages);
    const endsAt = Math.min(
      standsForGood ? Infinity : run.last + ERROR_LIFETIME,
      run.lapsesAt ?? Infinity,
    );
    if (now >= endsAt) {
      const why = 'Its errors have stopped.';
      return covered.logs ? quiet(why) : undecided(why);
    }
    if (standsForGood) {
      const gaveUp = describe(context, run, 'its controller has given up on it', GAVE_UP);
      return fire(gaveUp, run.lapsesAt);
    }
    if (run.last - run.first < grace) return checkBurst(context, run, grace);
    const grounds = declared('repeated errors in the log, with no success after them');
    if (now >= run.retryDueAt) {
      const what = 'its controller logged errors about it, and no success since';
      return fire(describe(context, run, what, grounds), endsAt);
    }
    return fire(
      describe(context, run, 'its controller keeps logging errors about it', grounds),
      Math.min(endsAt, run.retryDueAt),
    );
  },
};
