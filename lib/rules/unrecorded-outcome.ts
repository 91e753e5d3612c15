import { latest } from '@/lib/model/extremes';
import { displayName } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence } from '@/lib/model/verdict';
import { isLeftAlone } from './activity';
import { ownAdvance, partsOf } from './advance';
import { blamedObjects, readySince } from './blamed';
import { claimEvidence, reports } from './claim';
import type { Neighbour, RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, learned, notYet, quiet } from './rule';
import type { Rule } from './rule';

interface Ending {
  object: Neighbour;
  at: Time | undefined;
}

/** How what a run has started ended, or how what a resource says that it waits for became ready. */
function endingsOf(context: RuleContext): Ending[] {
  const { status, blame } = context.facts;
  if (status.running) {
    return partsOf(context).map((object) => {
      const { facts, past } = object.state;
      return { object, at: facts.status.finished ? past.stateSince : undefined };
    });
  }
  if (status.idle || !blame || (blame.fault !== 'unready' && blame.fault !== 'absent')) return [];
  return blamedObjects(context, blame).map((object) => ({
    object,
    at: blame.fault === 'absent' ? object.createdAt : readySince(context, object),
  }));
}

export const unrecordedOutcome: Rule = {
  id: 'unrecorded-outcome',
  severity: 'warning',
  grace: 10 * MINUTE,
  title: 'It is still running or waiting, but what it waits for is over',
  description: `A run still reports that it is running, although every Job, Pod or step that it owns has ended. Or a resource says that it waits for an object, and that object has since been created or become ready.

The finding closes when the status moves on, or when the run starts another step.`,
  nextStep:
    'Look at the objects in the evidence to see how things stand, because the status has not kept up. An edit, such as a new annotation, makes most controllers look again.',
  caveats: ['The run has a step that needs no pod, such as a long sleep or an approval.'],
  dependsOn: ['neighbours'],
  explains: ['stuck-progress'],
  check(context, grace) {
    const { facts, past, self, now } = context;
    if (facts.status.state !== 'progressing') return quiet('It does not report progressing.');
    const endings = endingsOf(context);
    const since = latest(endings.map(({ at }) => at));
    if (since === undefined || endings.some(({ at }) => at === undefined)) {
      return quiet('Nothing shows that all that it waits for is over.');
    }
    const { running } = facts.status;
    if (!running && since <= (past.stateSince ?? now)) {
      return quiet(
        'What it names was already there when it began to wait, so it waits for more than that.',
      );
    }
    if (isLeftAlone(context, since)) return quiet('Its controller says that it is suspended.');
    // A run often rests between its steps, which is not worth showing even as pending.
    const dueAt = Math.max(since, ownAdvance(self) ?? 0) + grace;
    if (now < dueAt) return notYet('It may still be about to take its next step.', dueAt);

    const details = endings.slice(-3).map(({ object: { key, state }, at = since }): Evidence => ({
      source: 'reference',
      at,
      text: `${displayName(key)} ${state ? `reports ${state.facts.status.claim.text}` : 'exists'}`,
      needs: rightToRead(key),
    }));
    const outcome = running ? 'all that it started has ended' : 'what it waits for is there now';
    return fire({
      summary: `${reports(context)}, but ${outcome}`,
      since,
      evidence: [claimEvidence(context), ...details],
      command: getSelf(context),
      grounds: running
        ? declared('owner references, and the statuses of what it owns')
        : learned('the state of the object that its message names'),
    });
  },
};
