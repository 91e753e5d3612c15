import { displayName, keyText } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import { claimEvidence, reports } from './claim';
import { kubectlGet } from './kubectl';
import { declared, fire, quiet, undecided } from './rule';
import type { Rule } from './rule';

export const orphaned: Rule = {
  id: 'orphaned',
  severity: 'warning',
  grace: 15 * MINUTE,
  title: 'Its owner is gone, and it is still active',
  description: `Every owner in the resource's owner references has gone, but the resource still reports ready or progressing, has its controller's finalizer, or lists in its status what it holds. The garbage collector should have deleted it, and it may still hold quota, addresses or cloud resources.

The finding closes when the resource is deleted or finishes, or when it has an owner again.`,
  nextStep:
    'Check what it still holds, and delete it if nothing needs it. Then find out why the garbage collector passed it over.',
  caveats: ["The capture lists only some objects of the owner's kind."],
  dependsOn: [],
  explains: ['missing-reference', 'stuck-progress'],
  check(context, grace) {
    const { facts, owners, now } = context;
    const { state, finished, disabled, isInventoryOnly, hasStatus } = facts.status;
    const [owner] = owners;
    if (!owner) return quiet('It has no owner.');
    const isActive = (state === 'ready' || state === 'progressing') && !finished && !disabled;
    const holdsSomething =
      (facts.hasOwnFinalizer || (isInventoryOnly && hasStatus)) && !facts.deletion && !finished;
    if (!isActive && !holdsSomething) return quiet('It is not active.');
    // The garbage collector removes an object only once all of its owners have gone.
    if (owners.some(({ presence }) => presence === 'present')) return quiet('Its owner exists.');
    if (owner.presence !== 'missing' || owners.some(({ presence }) => presence === 'unchecked')) {
      return undecided('Crosscheck cannot see whether its owner exists.');
    }
    const since = owner.goneAt ?? now;
    const title = `${displayName(owner.target)} ${context.absence}`;
    return fire({
      summary: `${reports(context)}, but its owner ${title}`,
      since,
      // The garbage collector acts within seconds, so an old object with no owner was passed over.
      dueAt: (owner.goneAt ?? facts.createdAt ?? now) + grace,
      evidence: [claimEvidence(context), { source: 'cluster', at: since, text: title }],
      command: kubectlGet(context, owner.target),
      cause: {
        key: `orphans ${keyText(owner.target)}`,
        title: `${title}, but what it owned still exists`,
      },
      grounds: declared('its owner reference'),
    });
  },
};
