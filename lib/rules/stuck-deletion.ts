import { lastTime, newestFirst, toEvidence } from '@/lib/evidence/message-series';
import { latest } from '@/lib/model/extremes';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { lastMilestone, ownAdvance } from './advance';
import type { RuleContext } from './context';
import { getSelf } from './kubectl';
import { declared, fire, notYet, quiet } from './rule';
import type { Rule } from './rule';

/** The last sign that the clean-up is getting anywhere, such as a turn to the next child. */
function lastCleanUp(context: RuleContext): Time | undefined {
  const { self, neighbourhood, messages } = context;
  return latest([
    ownAdvance(self),
    lastMilestone(context),
    ...messages.map((series) => series.advancedAt),
    ...neighbourhood.childrenOf(self).map(({ state }) => state?.facts.deletion?.at),
  ]);
}

export const stuckDeletion: Rule = {
  id: 'stuck-deletion',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'Finalizers hold up its deletion',
  description: `The resource has a \`deletionTimestamp\`, and finalizers still hold it.

The finding closes when the resource has gone, or when the clean-up is seen to advance: in its status, its log or its Events, or by the deletion of another of its children.`,
  nextStep:
    "Find the finalizer's controller, and read its log. Remove a finalizer by hand only once you know what it was meant to clean up.",
  caveats: [
    'The clean-up is slow, and reports nothing on the way.',
    'The finalizer protects something that is still in use.',
  ],
  dependsOn: [],
  explains: [],
  check(context, grace) {
    const { facts, now, messages } = context;
    if (!facts.deletion) return quiet('It is not being deleted.');
    const { at: since, finalizers } = facts.deletion;
    if (finalizers.length === 0) return quiet('No finalizer holds it.');

    const stillSince = latest([since, lastCleanUp(context)]) ?? since;
    if (now < stillSince + grace)
      return notYet(
        'Its clean-up began, or last advanced, within the grace period.',
        stillSince + grace,
      );
    const holders = `${finalizers.length > 1 ? 'finalizers' : 'finalizer'} ${finalizers.join(', ')}`;
    const said = newestFirst(messages.filter((series) => lastTime(series) >= since));
    return fire({
      summary: `Is still deleting, held by ${holders}`,
      since,
      evidence: [
        { source: 'status', at: since, text: `metadata.deletionTimestamp is set, with ${holders}` },
        ...said.slice(0, 2).map((series) => toEvidence(series)),
      ],
      command: getSelf(context),
      cause: { key: `finalizers ${finalizers.join()}`, title: `Deletion is held up by ${holders}` },
      grounds: declared('its deletionTimestamp and finalizers'),
    });
  },
};
