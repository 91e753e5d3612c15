import { firstTime } from '@/lib/evidence/message-series';
import { earliest, latest } from '@/lib/model/extremes';
import { displayName, keyText } from '@/lib/model/kube';
import { MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Evidence, Grounds } from '@/lib/model/verdict';
import {
  claimEvidence,
  neverHasStatus,
  reports,
  reportsNothing,
  whyNothingIsHidden,
  whyStatusIsOwed,
} from './claim';
import type { CheckedReference, Neighbour, RuleContext } from './context';
import { kubectl, kubectlGet } from './kubectl';
import { declared, guessed, learned, quiet } from './rule';
import type { Disagreement, Rule } from './rule';

/** A new resource and what it names are often applied together, in any order. */
const SILENT_GRACE = 5 * MINUTE;

/** A controller may write its status just before its output, or be about to make it again. */
const OUTPUT_GRACE = MINUTE;

/** A ready resource is unlikely to have lost this many objects without a word of complaint. */
const MANY_ABSENT = 3;
const TRIMMED = guessed('a capture that lacks so many of the objects named that it seems trimmed');

/** A reference of its own, or one that it depends on through an object that reports no state. */
type Need = CheckedReference & { through?: Neighbour };

const isAbsent = (reference: CheckedReference): boolean =>
  reference.presence === 'missing' ||
  (reference.presence === 'present' && reference.missingKeys.length > 0);

const isUnseen = (reference: CheckedReference): boolean =>
  reference.presence === 'unchecked' ||
  (reference.presence === 'present' && reference.keysUnchecked !== undefined);

/** An object with no state cannot report its trouble, which then falls on those who use it. */
function needsThrough({ neighbourhood }: RuleContext, reference: CheckedReference): Need[] {
  if (reference.presence !== 'present' || reference.role !== 'input') return [];
  const { found } = reference;
  if (found.state?.facts.status.state !== 'unknown') return [];
  return neighbourhood
    .referencesOf(found)
    .filter(({ role, optional, target }) => role === 'input' && !optional && target.group === '')
    .map((inner) => ({ ...inner, through: found }));
}

/** Some operators take the name in the spec as only a part of the name of what they make. */
function isMadeUnderLongerName(
  { neighbourhood, self }: RuleContext,
  { presence, target }: CheckedReference,
): boolean {
  const longer = [`${target.name}-${self.key.name}`, `${self.key.name}-${target.name}`];
  return (
    presence === 'missing' &&
    neighbourhood
      .childrenOf(self)
      .some(({ key }) => key.kind === target.kind && longer.includes(key.name))
  );
}

function needsOf(context: RuleContext): Need[] {
  const isReady = context.facts.status.state === 'ready';
  // Plain configuration may be written ahead of the resources that it is for.
  const isPlain = reportsNothing(context) && !whyStatusIsOwed(context);
  const own = context.references
    .filter(
      ({ optional, role, target }) =>
        !optional && (role === 'input' || isReady) && !(isPlain && target.group !== ''),
    )
    .filter((reference) => !isMadeUnderLongerName(context, reference));
  return isReady ? [...own.flatMap((one) => needsThrough(context, one)), ...own] : own;
}

function dueAt({ facts, past }: RuleContext, need: Need, grace: number): Time {
  const goneAt = need.presence === 'missing' ? need.goneAt : undefined;
  if (facts.status.state !== 'ready') {
    return (latest([goneAt, facts.createdAt]) ?? 0) + Math.max(grace, SILENT_GRACE);
  }
  const wait = need.role === 'output' ? Math.max(grace, OUTPUT_GRACE) : grace;
  return wait === 0 ? 0 : (latest([goneAt, past.stateSince, facts.createdAt]) ?? 0) + wait;
}

/** A status that has been ready for weeks says nothing of when the object went. */
function missingSince(context: RuleContext, need: Need): Time {
  const { messages, facts, now } = context;
  if (need.presence === 'missing' && need.goneAt !== undefined) return need.goneAt;
  if (reportsNothing(context) && facts.createdAt !== undefined) return facts.createdAt;
  const complaints = messages.filter(
    ({ meaning, text }) => meaning === 'error' && text.includes(need.target.name),
  );
  return earliest(complaints.map(firstTime)) ?? now;
}

const isOnlyInferred = (need: Need): boolean => need.presence === 'missing' && !!need.isInferred;

function groundsOf({ basis, role, field }: Need): Grounds {
  if (basis === 'declared') return declared(`${field}, which is a reference`);
  return role === 'output'
    ? learned('an output that its status names, that it had before, or that resources like it have')
    : learned(`${field}, which names an existing object for resources like it, or did before`);
}

function describe(context: RuleContext, need: Need, grace: number): Disagreement {
  const { target, field, through, role } = need;
  const keys = need.presence === 'present' ? need.missingKeys : [];
  const lack = keys.length > 0 ? `has no key ${keys.join(' or ')}` : context.absence;
  const title = `${displayName(target)} ${lack}`;
  const since = missingSince(context, need);
  const naming: Evidence = { source: 'reference', at: since, text: `${field}: ${target.name}` };
  const route = through ? `, and it depends on that through ${displayName(through.key)}` : '';
  const proof = isOnlyInferred(need)
    ? `, although other ${target.kind} objects${target.namespace ? ' of that namespace' : ''} are`
    : '';
  const describeKeys = ['describe', context.kubectl.resourceName(target), target.name];
  const isOwnInput = need.basis === 'declared' && role === 'input' && !through;
  return {
    target: keyText(target),
    severity: isOwnInput && context.facts.status.state === 'ready' ? undefined : 'warning',
    summary: `${reports(context)}, but ${role === 'output' ? 'its output ' : ''}${title}${route}`,
    since,
    dueAt: dueAt(context, need, grace),
    evidence: [
      claimEvidence(context),
      through
        ? { ...naming, origin: displayName(through.key), needs: rightToRead(through.key) }
        : naming,
      {
        source: 'cluster',
        at: since,
        text: title + proof,
        needs: through && rightToRead(through.key),
      },
    ],
    command:
      keys.length > 0
        ? kubectl(context, target.namespace, ...describeKeys)
        : kubectlGet(context, target),
    cause: { key: `missing ${keyText(target)} ${keys.join()}`, title },
    grounds: groundsOf(need),
  };
}

export const missingReference: Rule = {
  id: 'missing-reference',
  severity: 'critical',
  harmShownBy: ['error-logs', 'warning-events', 'unhealthy-dependency', 'conflicting-conditions'],
  grace: 0,
  title: 'It reports ready, but an object that it needs does not exist',
  description: `The resource reports ready, or says nothing about its health, while an object that it needs does not exist. That may be an input, a key inside a Secret or ConfigMap, or an output. An output is one that it promises, one that its status or its inventory names, one that it had until a moment ago, or one that resources like it have. An object with no state of its own passes its missing Secrets and ConfigMaps on to the resources that use it.

In a live cluster, an object is missing only once a direct GET answers 404. In a capture, it is missing only if the capture lists that kind for that namespace, or holds kubectl's \`NotFound\` for it. A capture that holds no complete list, and lacks three or more of the objects that one resource names, was probably trimmed, and gives only hints. A resource with no status gets 5 minutes of grace, and an output gets 1 minute. A kind whose CRD declares no status is left alone.

The finding is critical if the resource reports ready without an input that it declares. In other cases it is a warning, unless the loss already shows: in errors, in Warning events, in a condition, or in an unhealthy dependency. It closes when the object or key exists, or when the resource stops reporting ready.`,
  nextStep:
    'Create the object or key, or correct the name. If the controller should have made it, add an annotation to the resource, which makes most controllers try again. Whatever still works may be using a copy from earlier, and can fail when it restarts.',
  caveats: [
    'The field names something outside Kubernetes, or in another cluster. List it under `references.ignore` in a profile.',
    'The operator needed the object only once, as with a bootstrap password.',
  ],
  dependsOn: [],
  explains: [
    'error-logs',
    'conflicting-conditions',
    'warning-events',
    'unhealthy-dependency',
    'silent-status',
    'stale-generation',
  ],
  check(context, grace) {
    const excuse = whyNothingIsHidden(context);
    if (excuse) return quiet(excuse);
    if (reportsNothing(context) && neverHasStatus(context)) {
      return quiet('Its kind never has a status.');
    }
    if (context.namespaceIsTerminating) return quiet('Its namespace is being deleted.');

    if (context.references.length === 0) return quiet('It names no other object.');

    const needs = needsOf(context);
    const absent = needs.filter((need) => need.basis !== 'guessed' && isAbsent(need));
    const distinct = [...new Map(absent.map((need) => [keyText(need.target), need])).values()];
    const seemsTrimmed = distinct.filter(isOnlyInferred).length >= MANY_ABSENT;
    return {
      found: distinct.map((need) => {
        const found = describe(context, need, grace);
        return seemsTrimmed && isOnlyInferred(need) ? { ...found, grounds: TRIMMED } : found;
      }),
      why: 'Nothing that it needs is known to be absent.',
      undecided: needs.filter(isUnseen).map(({ target }) => keyText(target)),
    };
  },
};
