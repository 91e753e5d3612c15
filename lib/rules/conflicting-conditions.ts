import { earliest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { claimEvidence, reports } from './claim';
import { currentRun } from './error-run';
import { getSelf } from './kubectl';
import { declared, fire, guessed, quiet } from './rule';
import type { Rule } from './rule';

export const conflictingConditions: Rule = {
  id: 'conflicting-conditions',
  severity: 'warning',
  grace: 5 * MINUTE,
  title: 'Its status contradicts itself',
  description: `The status reports ready beside a current error, or gives one condition type twice with different values. Advisory conditions do not count, nor do errors from before the last recovery. A condition that only sounds like an error gives a hint.

The finding closes when the status agrees with itself.`,
  nextStep:
    'Go by the worse of the two until you have checked. A resource often stays ready on its last good state while changes to it are failing.',
  caveats: [
    'The condition is about an optional feature. List it under `status.conditions.advisory` in a profile.',
  ],
  dependsOn: [],
  explains: ['warning-events', 'unhealthy-dependency', 'stale-generation', 'spec-not-applied'],
  check(context) {
    const { facts, past, now, messages } = context;
    const { contradictions, state } = facts.status;
    if (contradictions.length === 0) return quiet('Its status agrees with itself.');
    if (state === 'suspended' || state === 'deleting') return quiet(`It is ${state}.`);

    // A status that is rewritten on every pass has no telling time, but the errors beside it have.
    const errors = messages.filter(({ meaning }) => meaning === 'error');
    const failingSince = past.sinceIsBound ? currentRun(context, errors)?.first : undefined;
    const fallback =
      past.contradictedSince ?? earliest([past.stateSince, failingSince]) ?? facts.createdAt;
    const since = earliest(contradictions.map((one) => one.since ?? fallback)) ?? now;
    const texts = contradictions.slice(0, 2).map(({ text }) => text);
    const details = contradictions.map(({ field, text, message, since: at }): Evidence => {
      const said = message ? `${text}: ${message}` : text;
      return { source: 'status', at: at ?? since, text: said, origin: field };
    });
    // A check in a profile is about the status as a whole, and its text is a sentence.
    const isCheck = contradictions[0]?.field === 'status';
    const firm = contradictions.find(({ basis }) => basis !== 'guessed');
    // An object that was pasted without any of its times would stay pending for ever.
    const isUndated = facts.createdAt === undefined && since === now;
    return fire({
      summary: isCheck
        ? `${reports(context)}, but does not pass a check: ${texts[0]}`
        : `${reports(context)}, but also ${texts.join(' and ')}`,
      since,
      dueAt: isUndated ? now : undefined,
      evidence: [claimEvidence(context), ...details],
      command: getSelf(context),
      grounds: firm
        ? declared(`what an API convention or its profile says of ${firm.field}`)
        : guessed(
            isCheck
              ? 'a check that could not be made'
              : `the wording of ${contradictions[0]?.field}`,
          ),
    });
  },
};
