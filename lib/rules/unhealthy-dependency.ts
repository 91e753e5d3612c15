import { groupBy } from '@/lib/model/group-by';
import { earliest, latest } from '@/lib/model/extremes';
import { displayName, keyText, kindName } from '@/lib/model/kube';
import { HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import type { Basis, Evidence, RuleId } from '@/lib/model/verdict';
import { ownAdvance } from './advance';
import { claimEvidence, reports, showsNoTrouble, whyNothingIsHidden } from './claim';
import type { CheckedReference, Neighbour, RuleContext } from './context';
import { OWN_PODS } from './error-logs';
import { kubectlGet } from './kubectl';
import { fire, quiet } from './rule';
import type { Disagreement, Rule } from './rule';

interface Trouble {
  neighbour: Neighbour;
  /** Completes "Deployment shop/web …". */
  what: string;
  /** What the object itself says, for whoever may read it. */
  detail: string;
  since: Time;
  /** Set where it is still advancing, which puts off the finding. */
  advancedAt?: Time;
  /** Absent for something that the resource owns. */
  reference?: CheckedReference;
}

const DEPTH = 5;
const NAMED_IN_EVIDENCE = 5;
const FAILURES_IN_A_ROW = 3;

/** These findings show that a ready status hides a failure. They rest on no other resource's findings. */
export const HIDDEN_FAILURES: RuleId[] = ['missing-reference', 'error-logs'];

const statusOf = (neighbour: Neighbour) => neighbour.state?.facts.status;

function saying({ state }: Neighbour): string {
  const { text = '', message } = state?.facts.status.claim ?? {};
  return `reports ${text}${message ? `: ${message}` : ''}`;
}

function hiddenTroubleOf({ neighbourhood }: RuleContext, neighbour: Neighbour): Trouble[] {
  const finding = neighbourhood
    .findingsOf(neighbour)
    .find(
      ({ rule, severity, grounds }) =>
        HIDDEN_FAILURES.includes(rule) && severity !== 'info' && grounds?.on !== OWN_PODS.on,
    );
  if (!finding) return [];
  const { since, rule } = finding;
  const what = 'has a failure that it does not report';
  return [{ neighbour, what, detail: `has the finding ${rule}`, since }];
}

/** A rolling upgrade may say the same for an hour, while one pod after another is replaced. */
function advanceOf({ neighbourhood }: RuleContext, neighbour: Neighbour): Time | undefined {
  const children = neighbour.isResource ? neighbourhood.childrenOf(neighbour) : [];
  const moves = [...children, ...children.flatMap((child) => neighbourhood.childrenOf(child))]
    .filter(({ key }) => key.kind === 'Pod')
    .map((pod) => (statusOf(pod)?.state === 'ready' ? statusOf(pod)?.claim.since : pod.createdAt));
  return latest([ownAdvance(neighbour), ...moves]);
}

function troubleOf(context: RuleContext, neighbour: Neighbour): Trouble[] {
  if (!neighbour.state) return [];
  const { facts, past } = neighbour.state;
  const { state, idle, disabled, sumsUpOthers } = facts.status;
  if (disabled || sumsUpOthers) return [];
  if (state === 'ready') return hiddenTroubleOf(context, neighbour);
  const since = past.stateSince ?? (state === 'failed' ? facts.createdAt : undefined);
  if (since === undefined) return [];
  const detail = saying(neighbour);
  if (state === 'failed') return [{ neighbour, what: 'has failed', detail, since }];
  if (state !== 'progressing' || idle) return [];
  return [
    { neighbour, what: 'is not ready', detail, since, advancedAt: advanceOf(context, neighbour) },
  ];
}

const byAge = (a: Neighbour, b: Neighbour): number => (a.createdAt ?? 0) - (b.createdAt ?? 0);

/** Old failures are cleaned up, so the failing began at the last success and not at the oldest kept. */
function failingRuns(ofOneKind: Neighbour[]): Trouble[] {
  const ended = ofOneKind.filter((run) => statusOf(run)?.finished).sort(byAge);
  const lastGood = ended.findLastIndex((run) => statusOf(run)?.state !== 'failed');
  const failed = ended.slice(lastGood + 1);
  const [first, newest] = [failed[0], failed.at(-1)];
  if (!first || !newest || failed.length < FAILURES_IN_A_ROW) return [];
  const since = ended[lastGood]?.state?.past.stateSince ?? first.createdAt;
  if (since === undefined) return [];
  const what = 'has failed, like the runs before it';
  return [{ neighbour: newest, what, detail: saying(newest), since }];
}

/** Leaves out the runs and revisions that a newer one of their kind has replaced. */
function withoutSuperseded(ofOneKind: Neighbour[]): Neighbour[] {
  const newestAt = latest(ofOneKind.map(({ createdAt }) => createdAt));
  return ofOneKind.filter(({ key, createdAt, state }) => {
    const isOneOfASeries =
      state?.facts.status.finished || (state?.facts.isRevision && key.kind !== 'Pod');
    return !isOneOfASeries || createdAt === newestAt;
  });
}

/** A workload that only counts its pods cannot tell since when it is short of one. The pods can. */
function troubledPods(context: RuleContext, workload: Neighbour): Trouble[] {
  const { state, isResource } = workload;
  if (isResource || !state?.past.sinceIsBound) return [];
  if (state.facts.status.state !== 'progressing' || state.facts.status.idle) return [];
  return context.neighbourhood.childrenOf(workload).flatMap((pod) => troubleOf(context, pod));
}

function troublesAt(context: RuleContext, object: Neighbour): Trouble[] {
  const pods = troubledPods(context, object);
  return pods.length > 0 ? pods : troubleOf(context, object);
}

function troublesBelow(
  context: RuleContext,
  owner: Neighbour,
  seen: Set<Neighbour>,
  depth = DEPTH,
): Trouble[] {
  const children = context.neighbourhood
    .childrenOf(owner)
    .filter((child) => !seen.has(child) && !(child.isResource && child.state?.facts.isAttached));
  for (const child of children) seen.add(child);
  return [...groupBy(children, ({ key }) => kindName(key)).values()].flatMap((ofOneKind) => {
    const runs = failingRuns(ofOneKind);
    if (runs.length > 0) return runs;
    return withoutSuperseded(ofOneKind).flatMap((child) => {
      const status = statusOf(child);
      if (status?.state === 'suspended' || status?.state === 'deleting') return [];
      // A built-in workload already sums up its pods, and a finished run its attempts.
      const hasParts = child.isResource || child.key.kind === 'CronJob';
      const goesDeeper = depth > 1 && hasParts && !status?.finished;
      const below = goesDeeper ? troublesBelow(context, child, seen, depth - 1) : [];
      return below.length > 0 ? below : troublesAt(context, child);
    });
  });
}

/** A backend may be scaled to zero until it is called, but nothing waits for a webhook to start. */
function troublesBehind(context: RuleContext, service: Neighbour, isWebhook: boolean): Trouble[] {
  const backends = context.neighbourhood.backendsOf(service);
  const troubles = backends.map((backend): Trouble[] => {
    const { replicas, marks, counts } = backend.state?.facts ?? {};
    if (replicas !== 0) return counts?.ready ? [] : troublesAt(context, backend);
    const [what, since] = ['is scaled to zero', marks?.newestTime ?? backend.createdAt];
    return isWebhook && since !== undefined
      ? [{ neighbour: backend, what, detail: what, since }]
      : [];
  });
  return troubles.every(({ length }) => length > 0) ? troubles.flat() : [];
}

function troublesNamed(context: RuleContext): Trouble[] {
  const { references, neighbourhood, self, facts } = context;
  // An owner that is unready because of another of its children is no fault of this one.
  const ownLine = [self, ...neighbourhood.ancestorsOf(self)];
  const troubles = references.flatMap((reference): Trouble[] => {
    if (reference.presence !== 'present' || reference.optional) return [];
    const { found, field } = reference;
    // Thousands may name their owner, and each would otherwise go through all of its children.
    if (found.isResource && ownLine.includes(found)) return [];
    const isWebhook = /clientConfig|webhook/i.test(field);
    // Plain configuration makes no claim that a neighbour's failure could disprove.
    if (facts.status.state !== 'ready' && !(isWebhook && facts.status.hasStatus)) return [];
    const own = found.state
      ? troublesAt(context, found)
      : troublesBehind(context, found, isWebhook);
    return own.map((trouble) => ({ ...trouble, reference }));
  });
  return troubles.filter(({ neighbour }) => !ownLine.includes(neighbour));
}

/** A run that failed long before the resource last became ready has been got over. */
function isOutlived({ facts }: RuleContext, { neighbour }: Trouble): boolean {
  const endedAt = statusOf(neighbour)?.finished ? neighbour.state?.past.stateSince : undefined;
  return endedAt !== undefined && (facts.status.claim.since ?? 0) > endedAt + HOUR;
}

/** Whether what ties it to the resource is a label on a workload, and not owner references alone. */
function isTiedByLabel({ neighbourhood }: RuleContext, { neighbour, reference }: Trouble): boolean {
  const line = reference ? [] : [neighbour, ...neighbourhood.ancestorsOf(neighbour)];
  return line.some(({ owners }) => owners?.[0]?.isLabelled);
}

function describe(context: RuleContext, worst: Trouble, all: Trouble[]): Disagreement {
  const { neighbour, reference, what, since } = worst;
  const name = displayName(neighbour.key);
  const others = all.length > 1 ? ` (and ${all.length - 1} more)` : '';
  const isNamed = reference && keyText(reference.target) === keyText(neighbour.key);
  let relation = 'owns';
  if (reference) relation = isNamed ? 'names' : 'depends on';
  const details = all.slice(0, NAMED_IN_EVIDENCE).map((trouble): Evidence => ({
    source: 'reference',
    at: trouble.since,
    text: `${displayName(trouble.neighbour.key)} ${trouble.detail}`,
    origin:
      trouble.reference?.field ?? (isTiedByLabel(context, trouble) ? 'labels' : 'ownerReferences'),
    needs: rightToRead(trouble.neighbour.key),
  }));
  // A guessed reference that leads to a real object of that kind and name is no longer a guess.
  const basis: Basis =
    reference?.basis === 'guessed' ? 'learned' : (reference?.basis ?? 'declared');
  const tie = isTiedByLabel(context, worst) ? "a workload's name and label" : 'an owner reference';
  return {
    summary: `${reports(context)}, but ${name}, which it ${relation}, ${what}${others}`,
    since,
    evidence: [claimEvidence(context), ...details],
    command: kubectlGet(context, neighbour.key, '-o', 'yaml'),
    cause: { key: `unhealthy ${keyText(neighbour.key)}`, title: `${name} ${what}` },
    grounds: { basis, on: `${reference?.field ?? tie}, and that object's status` },
  };
}

export const unhealthyDependency: Rule = {
  id: 'unhealthy-dependency',
  severity: 'warning',
  grace: 10 * MINUTE,
  title: 'It reports ready, but something that it names or owns is not',
  description: `The resource reports ready, or has a status with no state in it. But an object that it names or owns, directly or not, is failed, is unready, or hides a failure behind a ready status. The rule also fires when its last three runs all failed, and when no workload behind a Service that it names is available.

Some operators mark their workloads with a label instead of an owner reference. Such a workload counts as owned if the operator's label names the resource, its own name includes the resource's, and neither kubectl nor Helm applied it. For a cluster-scoped resource, a second label must give the kind.

The last Job of an owned CronJob counts too. In a live cluster, CronJobs are watched only if the controller was found and may create them.

These do not count:

- Runs and revisions that a newer one has replaced.
- A run that failed over an hour before the resource last became ready.
- The resource's own owner.
- A resource that attached itself, as a database does to its server. It names the owner in its spec, and its owner reference lacks \`controller: true\`.
- A status that only sums up other resources.
- Something slow that is still advancing.

The finding closes when the dependency is ready or gone, or when the resource reports the trouble.`,
  nextStep:
    'Look at the object that the finding names. Its status or its own findings say what is wrong.',
  caveats: [
    'The dependency is redundant, and the resource is designed to stay ready without it.',
    'An old child is kept on purpose, and has no revision label or final phase to show that it was replaced.',
  ],
  dependsOn: ['neighbours'],
  explains: [],
  check(context, grace) {
    const { self, now } = context;
    const excuse = whyNothingIsHidden(context);
    if (excuse) return quiet(excuse);
    if (context.references.length === 0 && context.neighbourhood.childrenOf(self).length === 0) {
      return quiet('It names and owns nothing.');
    }

    const owned = showsNoTrouble(context) ? troublesBelow(context, self, new Set([self])) : [];
    // A resource that has succeeded no longer needs its inputs. What it owns still counts.
    const troubles = [
      ...(context.facts.saysDone ? [] : troublesNamed(context)),
      ...owned.filter((one) => !isOutlived(context, one)),
    ];
    const dueAt = ({ since, advancedAt = 0 }: Trouble): Time => Math.max(since, advancedAt) + grace;
    const distinct = [...new Map(troubles.map((one) => [one.neighbour, one])).values()].sort(
      (a, b) =>
        dueAt(a) - dueAt(b) || keyText(a.neighbour.key).localeCompare(keyText(b.neighbour.key)),
    );
    const [worst] = distinct;
    if (!worst) return quiet('Nothing that it names or owns is known to be failed or unready.');

    const due = distinct.filter((trouble) => trouble === worst || dueAt(trouble) <= now);
    return fire(
      { ...describe(context, worst, due), dueAt: worst.advancedAt && dueAt(worst) },
      earliest(distinct.map(dueAt).filter((time) => time > now)),
    );
  },
};
