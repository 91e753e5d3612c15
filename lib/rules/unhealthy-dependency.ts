import { earliest, latest } from '@/lib/model/extremes';
import { displayName, keyText, kindName } from '@/lib/model/kube';
import { HOUR, MINUTE } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { rightToRead } from '@/lib/model/verdict';
import { ownAdvance } from './advance';
import { claimEvidence, reports } from './claim';
import type { Dossier, Neighbour } from './dossier';
import { kubectlGet } from './kubectl';
import { fire, notYet, quiet, undecided } from './rule';
import type { Disagreement, Rule } from './rule';

interface Trouble {
  neighbour: Neighbour;
  since: Time;
  /** When it last gave reason to wait. */
  waitFrom: Time;
  /** The field that names it. Absent for something owned. */
  field?: string;
}

const DEPTH = 3;
const NAMED_IN_EVIDENCE = 5;

function troubleOf(neighbour: Neighbour, field?: string): Trouble[] {
  if (!neighbour.state) return [];
  const { facts, past } = neighbour.state;
  const { state, idle, disabled } = facts.status;
  const isUnwell = state === 'failed' || (state === 'progressing' && !idle);
  const since = past.stateSince ?? (state === 'failed' ? facts.createdAt : undefined);
  if (!isUnwell || disabled || since === undefined) return [];
  const advance = state === 'progressing' ? ownAdvance(neighbour) : undefined;
  return [{ neighbour, since, waitFrom: latest([since, advance]) ?? since, field }];
}

/** Leaves out the runs and revisions that a newer one of their kind has replaced. */
function currentChildren(children: Neighbour[]): Neighbour[] {
  const newest = new Map<string, Time>();
  for (const { key, createdAt = 0 } of children) {
    newest.set(kindName(key), Math.max(createdAt, newest.get(kindName(key)) ?? 0));
  }
  return children.filter(({ key, createdAt = 0, state }) => {
    const isOneOfASeries =
      state?.facts.status.finished || (state?.facts.isRevision && key.kind !== 'Pod');
    return !isOneOfASeries || createdAt === newest.get(kindName(key));
  });
}

/** A workload that only counts its pods cannot tell since when it is short of one. They can. */
function datingPods({ neighbourhood }: Dossier, workload: Neighbour): Neighbour[] {
  const { state, isResource } = workload;
  if (isResource || !state?.past.sinceIsBound) return [];
  const { status } = state.facts;
  if (status.state !== 'progressing' || status.idle) return [];
  return neighbourhood.childrenOf(workload).filter((pod) => troubleOf(pod).length > 0);
}

function troublesBelow(dossier: Dossier, owner: Neighbour, depth: number): Trouble[] {
  return currentChildren(dossier.neighbourhood.childrenOf(owner)).flatMap((child) => {
    const status = child.state?.facts.status;
    if (status?.state === 'suspended' || status?.state === 'deleting') return [];
    // A built-in workload already sums up its pods, and a finished run its attempts.
    const goesDeeper = depth > 1 && child.isResource && !status?.finished;
    const pods = datingPods(dossier, child);
    if (pods.length > 0) return pods.flatMap((pod) => troubleOf(pod));
    const below = goesDeeper ? troublesBelow(dossier, child, depth - 1) : [];
    return below.length > 0 ? below : troubleOf(child);
  });
}

function troublesNamed(dossier: Dossier): Trouble[] {
  const troubles = dossier.references.flatMap((reference) =>
    reference.presence === 'present' && !reference.optional
      ? troubleOf(reference.found, reference.field)
      : [],
  );
  if (troubles.length === 0) return troubles;
  // An owner that is unready because of another of its children is no fault of this one.
  const ancestors = dossier.neighbourhood.ancestorsOf(dossier.self);
  return troubles.filter(({ neighbour }) => !ancestors.includes(neighbour));
}

/** A run that failed long before the resource last became ready has been got over. */
function isOutlived({ facts }: Dossier, { neighbour, since }: Trouble): boolean {
  const isRun = neighbour.state?.facts.status.finished ?? false;
  return isRun && (facts.status.claim.since ?? 0) > since + HOUR;
}

const stateWord = ({ neighbour }: Trouble): string =>
  neighbour.state?.facts.status.state === 'failed' ? 'has failed' : 'is not ready';

function describe(dossier: Dossier, worst: Trouble, all: Trouble[]): Disagreement {
  const { key } = worst.neighbour;
  const others = all.length > 1 ? ` (and ${all.length - 1} more)` : '';
  const relation = worst.field ? 'names' : 'owns';
  const details = all.slice(0, NAMED_IN_EVIDENCE).map(({ neighbour, since, field }) => {
    const { text = '', message } = neighbour.state?.facts.status.claim ?? {};
    return {
      source: 'reference' as const,
      at: since,
      text: `${displayName(neighbour.key)} reports ${text}${message ? `: ${message}` : ''}`,
      origin: field ?? 'ownerReferences',
      needs: rightToRead(neighbour.key),
    };
  });
  return {
    summary: `${reports(dossier)}, but ${displayName(key)}, which it ${relation}, ${stateWord(worst)}${others}`,
    since: worst.since,
    evidence: [claimEvidence(dossier), ...details],
    command: kubectlGet(dossier, key, '-o', 'yaml'),
    cause: { key: `unhealthy ${keyText(key)}`, title: `${displayName(key)} ${stateWord(worst)}` },
  };
}

export const unhealthyDependency: Rule = {
  id: 'unhealthy-dependency',
  severity: 'warning',
  grace: 10 * MINUTE,
  check(dossier, grace) {
    const { status } = dossier.facts;
    if (status.state !== 'ready') return quiet('It does not report ready.');
    if (status.finished || status.disabled) return quiet('It is finished or switched off.');

    const owned = troublesBelow(dossier, dossier.self, DEPTH);
    const troubles = [
      ...troublesNamed(dossier),
      ...owned.filter((one) => !isOutlived(dossier, one)),
    ];
    const distinct = [...new Map(troubles.map((trouble) => [trouble.neighbour, trouble])).values()];
    const overdue = distinct.filter(({ waitFrom }) => waitFrom + grace <= dossier.now);
    const [worst] = overdue.sort((a, b) => a.since - b.since);
    const dueTimes = distinct.map(({ waitFrom }) => waitFrom + grace);
    const recheckAt = earliest(dueTimes.filter((time) => time > dossier.now));
    if (worst) return fire(describe(dossier, worst, overdue), recheckAt);
    if (recheckAt !== undefined)
      return notYet('What is unwell is within its grace period.', recheckAt);
    if (!dossier.covered.children) return undecided('What it owns has not all been listed.');
    return quiet('Nothing that it names or owns is failed or unready.');
  },
};
