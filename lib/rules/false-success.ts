import { lastTime, toEvidence } from '@/lib/evidence/trace';
import type { Trace } from '@/lib/evidence/trace';
import { latest } from '@/lib/model/extremes';
import { kindName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { lastAdvance } from './advance';
import { claimEvidence, reports, reportsNothing, whyStatusIsOwed } from './claim';
import type { Dossier } from './dossier';
import { ONE_PASS } from './error-run';
import { getSelf } from './kubectl';
import { afterGrace, quiet, undecided } from './rule';
import type { Rule } from './rule';
import { isOfAPart, matchesProfile, onlyEndsAPass, successesOf } from './success';

interface Announcement {
  trace: Trace;
  at: Time;
}

/** A failure to save the status is how a success gets lost, not a sign that there was none. */
const STATUS_WRITE =
  /(updat|patch|writ|sav|set)\w*\b.{0,40}\bstatus|status\b.{0,20}(update|patch)/i;

function contradicts(dossier: Dossier, later: Trace, success: Trace): boolean {
  if (lastTime(later) <= lastTime(success) + ONE_PASS || STATUS_WRITE.test(later.text))
    return false;
  if (later.meaning === 'error') return true;
  // A controller that is still at work was announcing a step, unless a profile vouches for the words.
  const isWork =
    later.meaning === 'work' || (later.meaning === 'success' && isOfAPart(dossier, later));
  return isWork && !matchesProfile(dossier, success);
}

function endsARun({ facts }: Dossier, { text }: Trace): boolean {
  const words = text.toLowerCase();
  const isOfAStep = /\b(step|task|node|stage|pod|container|epoch)s?\b/.test(words);
  return (
    words.includes(facts.key.kind.toLowerCase()) &&
    /complet|succeed|finish/.test(words) &&
    !isOfAStep
  );
}

/** The first announcement of success that is still the controller's last word. */
function standingAnnouncement(dossier: Dossier, from: Time): Announcement | undefined {
  const isSilent = reportsNothing(dossier);
  // A run's log is full of the successes of its steps.
  const isOfWhole = (success: Trace): boolean =>
    !dossier.facts.status.running || matchesProfile(dossier, success) || endsARun(dossier, success);
  const stands = (success: Trace): boolean =>
    isOfWhole(success) &&
    (isSilent || !(onlyEndsAPass(dossier, success) || isOfAPart(dossier, success))) &&
    !dossier.traces.some((later) => contradicts(dossier, later, success));
  const announcements = successesOf(dossier)
    .filter(stands)
    .flatMap((trace) => {
      // The pass that wrote the state may have logged a step's success. Only a profile can tell.
      const earliestTime =
        isSilent || matchesProfile(dossier, trace) ? from - ONE_PASS : from + ONE_PASS;
      const at = trace.times.find((time) => time >= earliestTime);
      return at === undefined ? [] : [{ trace, at }];
    });
  return announcements.sort((a, b) => a.at - b.at)[0];
}

export const falseSuccess: Rule = {
  id: 'false-success',
  severity: 'critical',
  grace: 10 * MINUTE,
  check(dossier, grace) {
    const { facts, past, now, covered } = dossier;
    const isSilent = reportsNothing(dossier) && whyStatusIsOwed(dossier) !== undefined;
    const { state, idle, running } = facts.status;
    const isUnderWay = state === 'progressing' && (!idle || running);
    if (!isSilent && !isUnderWay) return quiet('It neither reports progressing nor owes a status.');

    const began = past.sinceIsBound ? facts.createdAt : past.stateSince;
    const from = isSilent ? past.statusLostAt : latest([began, lastAdvance(dossier)]);
    const announcement = standingAnnouncement(dossier, from ?? 0);
    if (!announcement) {
      const why = 'No announcement of success stands against its status.';
      // The announcement is made once, and is soon older than the logs and Events that can be read.
      return successesOf(dossier).length > 0 && covered.logs ? quiet(why) : undecided(why);
    }
    const { trace, at } = announcement;
    const waitFrom = isSilent ? at : Math.max(at, past.stateSince ?? at);
    return afterGrace(now, waitFrom, grace, () => ({
      summary: `${reports(dossier)}, although its controller announced success`,
      since: at,
      evidence: [claimEvidence(dossier), toEvidence(trace, at)],
      command: getSelf(dossier),
      cause: {
        key: `unrecorded ${kindName(facts.key)}`,
        title: `Success was announced for ${facts.key.kind} resources, and their status never followed`,
      },
    }));
  },
};
