import type { Blame } from '@/lib/evidence/blame';
import { latest } from '@/lib/model/extremes';
import type { Time } from '@/lib/model/time';
import type { CheckedReference, Neighbour, RuleContext } from './context';

const isWhole = (reference: CheckedReference): boolean =>
  reference.presence === 'present' && reference.missingKeys.length === 0;

/** The objects that its message blames. There are none while one of them is absent or incomplete. */
export function blamedObjects(context: RuleContext, blame: Blame): Neighbour[] {
  const { references, neighbourhood, self } = context;
  const { names, noun, fault } = blame;
  const isOfNoun = (kind: string): boolean =>
    (noun !== undefined && kind.toLowerCase().endsWith(noun)) ||
    (fault === 'passing' && names.includes(kind));
  const byName = references.filter(({ target }) => names.includes(target.name));
  const named =
    byName.length > 0 ? byName : references.filter(({ target }) => isOfNoun(target.kind));
  if (named.length > 0) {
    return named.every(isWhole) ? named.flatMap((one) => ('found' in one ? [one.found] : [])) : [];
  }
  if (fault !== 'unready') return [];
  // A child is often named after its owner, so the message must give its kind too.
  const kinds = names.map((word) => word.toLowerCase());
  return neighbourhood
    .childrenOf(self)
    .filter(({ key }) => names.includes(key.name) && kinds.includes(key.kind.toLowerCase()));
}

/** When it last became ready. A status that gives no time for that is dated by its parts. */
export function readySince(context: RuleContext, object: Neighbour): Time | undefined {
  if (object.state?.facts.status.state !== 'ready') return undefined;
  const { status, marks } = object.state.facts;
  const pods = context.neighbourhood.childrenOf(object).filter(({ key }) => key.kind === 'Pod');
  return (
    status.claim.since ??
    latest([marks.movedAt, ...pods.map(({ state }) => state?.facts.status.claim.since)])
  );
}
