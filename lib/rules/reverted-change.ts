import type { Reversal } from '@/lib/evidence/edits';
import { isPersonsTool, writerInWords } from '@/lib/evidence/writes';
import { HOUR } from '@/lib/model/time';
import type { Evidence } from '@/lib/model/verdict';
import { getSelf } from './kubectl';
import { declared, fire, quiet } from './rule';
import type { Rule } from './rule';

/** Long enough for whoever made the change to find out what became of it. */
const LIFETIME = 6 * HOUR;

/** A request for something to be done once, which the controller clears by design. */
const ONE_SHOT =
  /trigger|restart(?!Policy)|request(?!s)|refresh(?!Int)|force|once|now$|immediate|operation|abort/i;

/** A person who undoes a change knows that they did. A deploy tool that overwrites one does not. */
function isUnwitting({ field, byController, undoneBy }: Reversal): boolean {
  const key = field.split('.').at(-1) ?? '';
  if (ONE_SHOT.test(key)) return false;
  // Many tools have a command by which a person resumes.
  return byController || (!isPersonsTool(undoneBy.name ?? '') && !/suspend|pause/i.test(key));
}

function evidenceOf({ field, value, madeAt, madeBy, undoneAt, undoneBy }: Reversal): Evidence[] {
  const change = value === undefined ? `removed ${field}` : `set ${field} to ${value}`;
  return [
    { source: 'history', at: madeAt, text: `${madeBy} ${change}` },
    {
      source: 'history',
      at: undoneAt,
      text: `That was undone by ${writerInWords(undoneBy)}`,
    },
  ];
}

export const revertedChange: Rule = {
  id: 'reverted-change',
  severity: 'info',
  grace: 0,
  title: "A controller undid another writer's change",
  description: `A controller or a deploy tool put a field of the spec back to what it was, within 12 hours of another writer changing it. It is a warning if it happens again. Both writers must be known from \`managedFields\`, so this needs history. A person who undoes a change with kubectl or a console raises nothing.

The finding closes when the field changes again, or after 6 hours.`,
  nextStep:
    'Make the change where the controller gets its values from: Git, a template or a parent resource.',
  caveats: ['The field is a request that the controller clears once it is served.'],
  dependsOn: [],
  explains: [],
  check(context) {
    const { past, now, facts } = context;
    if (!past.reversals) return quiet('No edit of its spec has been seen.');
    const recent = past.reversals.filter(
      (reversal) => reversal.undoneAt + LIFETIME > now && isUnwitting(reversal),
    );
    const last = recent.findLast((reversal) => reversal.stands);
    if (!last || facts.deletion)
      return quiet("No program was seen to undo another writer's change.");

    const repeats = recent.filter(
      ({ id, undoneBy }) => id === last.id && undoneBy.name === last.undoneBy.name,
    );
    const since = repeats[0]?.undoneAt ?? last.undoneAt;
    const times = repeats.length > 1 ? `, ${repeats.length} times` : '';
    return fire(
      {
        severity: repeats.length > 1 ? 'warning' : undefined,
        summary: `${last.undoneBy.name} undid ${last.madeBy}'s change to ${last.field}${times}`,
        since,
        evidence: repeats.slice(-3).flatMap(evidenceOf),
        command: getSelf(context, '--show-managed-fields'),
        grounds: declared('the writers in managedFields'),
      },
      since + LIFETIME,
    );
  },
};
