import { firstTime, lastTime, newestFirst, toEvidence } from '@/lib/evidence/message-series';
import { earliest, latest } from '@/lib/model/extremes';
import { DAY, formatDuration, HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Evidence, Grounds } from '@/lib/model/verdict';
import { isLeftAlone, successesOf } from './activity';
import { lastAdvance, lastMilestone, partsOf } from './advance';
import { claimEvidence, reports } from './claim';
import type { RuleContext } from './context';
import { ERROR_LIFETIME } from './error-run';
import { getSelf } from './kubectl';
import { fire, guessed, learned, notYet, quiet } from './rule';
import type { Rule } from './rule';

/** "Far longer" than its kind normally takes. */
const TIMES_USUAL = 3;

/** Runs of one kind do very different work, so one has to stand out much further. */
const TIMES_USUAL_RUN = 10;
const GRACES_FOR_A_RUN = 4;

/** Whether later runs from the same owner have begun and ended while this one went on. */
function isOvertaken({ neighbourhood, self }: RuleContext): boolean {
  const [owner] = neighbourhood.ancestorsOf(self);
  const later = (owner ? neighbourhood.childrenOf(owner) : []).filter(
    ({ key, createdAt = 0, state }) =>
      key.kind === self.key.kind &&
      createdAt > (self.createdAt ?? Infinity) &&
      (state?.facts.status.finished || state?.facts.saysDone),
  );
  return later.length > 1;
}

/** A status with no times has been as it is for as long as its controller has said the same things. */
function sameSince({ messages, covered, now }: RuleContext): Time | undefined {
  const isStillSaid = messages.some((series) => now - lastTime(series) < ERROR_LIFETIME);
  return covered.logs && isStillSaid ? latest(messages.map(firstTime)) : undefined;
}

/** If a status has no times, its wait is dated from when a workload that it owns failed. */
function failedPartSince(context: RuleContext): Time | undefined {
  const failed = partsOf(context).filter(
    ({ key, state }) => key.group === 'apps' && state.facts.status.state === 'failed',
  );
  return latest(failed.map(({ state }) => state.facts.status.claim.since));
}

/** What is this close to its creation belongs to its start. A wait is repeated at least this often. */
const SHORTLY = 5 * MINUTE;

/**
 * Some controllers refresh `lastTransitionTime` on every pass. The wait is older than that if a part
 * has never been ready, or if the controller has said the same all along with no success.
 */
function waitingSince(context: RuleContext): Time | undefined {
  const { facts, past, messages, now } = context;
  const { status, marks, blame, generation, createdAt = 0 } = facts;
  const { since, message } = status.claim;
  if (since === undefined || past.lapses?.length || marks.countsProgress) return undefined;
  if ((marks.movedAt ?? 0) > since) return undefined;
  const neverReady = (generation === 1 ? partsOf(context) : []).map(({ state: part }) => {
    const { state, idle, finished, disabled, claim } = part.facts.status;
    const isUnready = state === 'failed' || state === 'progressing';
    const isFromStart = (claim.since ?? Infinity) < createdAt + SHORTLY;
    return isUnready && isFromStart && !idle && !finished && !disabled ? claim.since : undefined;
  });
  const isWait = blame?.fault === 'unready' || blame?.fault === 'absent';
  const repeats = messages.filter(
    (series) =>
      isWait &&
      message &&
      series.text.includes(message) &&
      now - lastTime(series) < ERROR_LIFETIME &&
      lastTime(series) - firstTime(series) < series.count * SHORTLY,
  );
  const began = earliest([...neverReady, ...repeats.map(firstTime)]);
  if (began === undefined || began >= since - SHORTLY) return undefined;
  return successesOf(context).some((series) => lastTime(series) > began) ? undefined : began;
}

/** A run is stuck only if nothing works for it: its parts are all over, or it outlasts all reason. */
function patienceWithRun(context: RuleContext, grace: number): number | undefined {
  const { usualDuration } = context.siblings;
  const parts = partsOf(context).map(({ state }) => state.facts.status);
  if (parts.some(({ state, finished, running }) => running || (state === 'ready' && !finished)))
    return undefined;
  if (parts.length > 0 && parts.every(({ finished }) => finished)) return grace;
  if (usualDuration === undefined && !isOvertaken(context)) return undefined;
  return Math.max(GRACES_FOR_A_RUN * grace, TIMES_USUAL_RUN * (usualDuration ?? 0));
}

/** A word that we take for progress may be where this kind rests, unless others got past it. */
function groundsOf({ facts, siblings, messages }: RuleContext): Grounds {
  if (siblings.usualDuration !== undefined) return learned('how long others of its kind took');
  if (siblings.areAnyReady) return learned('others of its kind, which got past this state');
  const { readyAt = Infinity, claim } = facts.status;
  if (readyAt < (claim.since ?? 0) - HOUR) {
    return learned('its Ready condition, which shows that it had been at rest before');
  }
  const isFailing = messages.some(
    ({ meaning, basis }) => meaning === 'error' && basis !== 'guessed',
  );
  if (isFailing) return learned('its status, and the errors about it');
  return facts.status.claim.grounds ?? learned('its status');
}

function comparison({ siblings: { usualDuration }, facts }: RuleContext, at: number): Evidence[] {
  if (usualDuration === undefined) return [];
  const text = `Other ${facts.key.kind} resources were ready in about ${formatDuration(usualDuration)}`;
  return [{ source: 'history', at, text }];
}

export const stuckProgress: Rule = {
  id: 'stuck-progress',
  severity: 'warning',
  grace: 30 * MINUTE,
  title: 'It reports progressing, but does not advance',
  description: `The resource has reported progressing for the grace period with no sign of advancing. If others of its kind took long, it gets three times as long as they did. A figure or step in its status that moves, a new figure in its log or Events, a part that is done, a child that gets further and a new edit all count as advancing. A count of attempts and a refreshed timestamp do not. Where the condition's own time is refreshed, the wait is dated by a part that has never been ready, or by a log line or Event that has repeated its message all along. A status with no times at all is dated by the failure of a workload that it owns.

A run takes as long as its work does. It is stuck only if all that it owns ended a grace period ago, or if nothing works for it and it has lasted four grace periods and ten times as long as the others.

If a capture's revisions show it advancing but carry no time, the finding is only a hint. \`kubectl get --show-managed-fields\` includes the times.

The finding closes when the resource advances, or stops reporting progressing.`,
  nextStep:
    'Find out what it waits for, from the reason in its status, from its children, or from the last lines in the log.',
  caveats: [
    'The work is slow, and reports nothing on the way. Give the kind a longer grace period in a profile.',
    'It waits for a person, in words that Crosscheck does not know.',
  ],
  dependsOn: ['neighbours'],
  explains: [],
  check(context, grace) {
    const { facts, past, now } = context;
    const { usualDuration = 0 } = context.siblings;
    if (facts.status.state !== 'progressing') return quiet('It does not report progressing.');
    const { idle, running, disabled } = facts.status;
    if ((idle && !running) || disabled)
      return quiet('It is switched off, or waits for a person, a schedule or a first use.');
    // An undated run may have been running for days, which only the person who saved it knows.
    const longestRun = context.isUndated ? DAY + now - (past.stateSince ?? now) : undefined;
    const patience = running
      ? (patienceWithRun(context, grace) ?? longestRun)
      : Math.max(grace, TIMES_USUAL * usualDuration);
    // Other runs may overtake it meanwhile, which is no change to anything that it depends on.
    if (patience === undefined)
      return notYet('It is a run, which takes as long as its work does.', now + grace);
    const began = waitingSince(context);
    const since =
      earliest([began, past.stateSince]) ??
      sameSince(context) ??
      failedPartSince(context) ??
      (context.isUndated ? now : undefined);
    if (since === undefined) return quiet('Nothing says when it began.');

    const { advancedAfter } = past;
    const advancedAt = lastAdvance(context, advancedAfter ?? (began && (past.advancedAt ?? began)));
    const stillSince = latest([since, advancedAt, lastMilestone(context)]) ?? since;
    if (isLeftAlone(context, stillSince)) return quiet('Its controller says that it is suspended.');
    const dueAt = stillSince + patience;
    if (now < dueAt && !context.isUndated)
      return notYet('It has not been progressing for unusually long.', dueAt);
    const errors = context.messages.filter((series) => series.meaning === 'error');
    return fire({
      summary:
        advancedAfter === undefined
          ? `${reports(context)}, and shows no sign of advancing`
          : `${reports(context)}, and the capture does not show when it last advanced`,
      since,
      dueAt,
      evidence: [
        claimEvidence(context),
        {
          source: 'history',
          at: stillSince,
          text: 'No progress has been seen since this time',
        },
        ...comparison(context, since),
        ...newestFirst(errors)
          .slice(0, 2)
          .map((series) => toEvidence(series)),
      ],
      command: getSelf(context),
      grounds:
        advancedAfter === undefined ? groundsOf(context) : guessed('revisions that carry no time'),
    });
  },
};
