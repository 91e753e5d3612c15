import type { ApiEvidence, ApiFinding, Resource } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { displayName } from '@/lib/model/kube';
import { formatDuration } from '@/lib/model/time';
import { findingKey, REPORTED_STATES, SEVERITIES } from '@/lib/model/verdict';
import type { Unchecked } from '@/lib/model/verdict';
import { counted } from '@/lib/text/wording';
import { NO_HISTORY } from '@/server/engine/judging/verdict';
import { firstFew } from './plain-text';
import { hasDepth, treeText } from './problems';
import type { GroupedProblem } from './problems';
import { claimOf, lagOf, unmuted } from './report';
import type { ScanReport } from './report';

/** One cause, with the findings and failures that follow from it. */
export interface Problem {
  title: string;
  /** The nearest to the cause, whose evidence is shown. */
  finding: ApiFinding;
  /** Zero where a capture of one moment does not tell when it began. */
  age: number;
  subjects: string[];
  /** Its lines, where they tell more than the subjects do. */
  tree?: string[];
  /** Other rules that see the same cause. */
  alsoSeenBy: string[];
}

export interface Inconclusive {
  headline: string;
  /** One for each reason, commonest first. */
  gaps: string[];
  commands: string[];
}

export interface Note {
  subject: string;
  text: string;
  tree?: string[];
}

/** A report as people read it, in whatever markup. */
export interface Digest {
  /** Absent where everything could be checked. */
  inconclusive?: Inconclusive;
  problems: Problem[];
  sections: { title: string; notes: Note[] }[];
  /** Less the notice of an unknown time, which comes first. */
  warnings: string[];
  summary: string;
}

/** Each takes a search through all resources. */
const MOST_WITHOUT_STATUS = 100;

/** People read whole seconds. `--json` keeps the fraction. */
const toTheSecond = (time: string): string => time.replace(/\.\d+/, '');

export function digestOf(report: ScanReport): Digest {
  const { resources } = report;
  const severalClusters = new Set(resources.map(({ cluster }) => cluster)).size > 1;
  const nameOf = (resource: Resource): string =>
    displayName({ ...resource, namespace: resource.namespace ?? '' }) +
    (severalClusters ? ` in ${resource.cluster}` : '');

  const grouped = report.problems();
  const honest = grouped.filter(({ members }) => members.every(({ rule }) => rule === null));
  const muted = resources.flatMap((resource) =>
    resource.findings.flatMap(({ rule, mutedBy }) =>
      mutedBy ? [{ subject: nameOf(resource), text: `${rule}: ${mutedBy.reason}` }] : [],
    ),
  );
  const pending = resources.flatMap((resource) =>
    (resource.pending ?? []).map(({ rule, summary, dueAt }) => {
      const wait = formatDuration(Date.parse(dueAt) - Date.parse(report.at));
      const text = `${summary} (${rule}, due in ${wait}, at ${toTheSecond(dueAt)})`;
      return { subject: nameOf(resource), text };
    }),
  );
  // Pasted Events, or an audit log with no bodies, give no status for a rule to contradict.
  const warned = resources
    .filter(
      ({ findings, unchecked }) =>
        findings.length === 0 && unchecked.some(({ what }) => what === 'status'),
    )
    .slice(0, MOST_WITHOUT_STATUS)
    .flatMap((resource) => {
      const text = report.lastWarningOf(resource);
      return text ? { subject: nameOf(resource), text } : [];
    });
  const sections = [
    {
      title: 'Not ready in time',
      notes: report.unsettled.map((item) => ({ subject: nameOf(item), text: lagOf(item) })),
    },
    {
      title: 'Failed, and says so',
      notes: honest.flatMap((problem) => failureNotes(problem, nameOf)),
    },
    {
      title: report.timeNotice
        ? 'Would be findings if they are still so'
        : 'Pending: not findings yet',
      notes: pending,
    },
    { title: 'Signs of trouble, with no status to check', notes: warned },
    { title: 'Muted', notes: muted },
  ].filter(({ notes }) => notes.length > 0);

  const problems = withFindings(grouped, report.at, nameOf);
  return {
    inconclusive: inconclusiveOf(resources),
    problems,
    sections,
    warnings: report.warnings.filter((text) => text !== report.timeNotice),
    summary: summaryOf(report, problems),
  };
}

/** A failure that no finding goes with is listed apart, as it fails no scan by default. */
function withFindings(
  grouped: GroupedProblem[],
  at: string,
  nameOf: (resource: Resource) => string,
): Problem[] {
  const problems = grouped.flatMap(({ title, severity, members, tree }) => {
    const lead = members.find(({ rule }) => rule !== null);
    const finding = lead?.node.resource.findings.find((one) => findingKey(one) === lead.key);
    if (!finding) return [];
    const resources = [...new Set(members.map(({ node }) => node.resource))];
    const secondary = resources
      .flatMap(unmuted)
      .filter(({ causedBy }) => causedBy === finding.rule);
    return {
      title,
      finding: { ...finding, severity },
      age: Date.parse(at) - Date.parse(finding.since),
      subjects: resources.map(nameOf),
      tree: hasDepth(tree) ? treeText(tree) : undefined,
      alsoSeenBy: [...new Set(secondary.map(({ rule }) => rule))],
    };
  });
  const rank = ({ finding }: Problem): number => SEVERITIES.indexOf(finding.severity);
  return problems.sort((a, b) => rank(a) - rank(b) || b.subjects.length - a.subjects.length);
}

/** Each failure, or the tree of several that have one cause, or that leads down to a pod. */
function failureNotes(
  { members, tree }: GroupedProblem,
  nameOf: (resource: Resource) => string,
): Note[] {
  const [lead] = members;
  if (lead && hasDepth(tree))
    return [
      {
        subject: nameOf(lead.node.resource),
        text: claimOf(lead.node.resource),
        tree: treeText(tree),
      },
    ];
  return members
    .filter(({ isWait }) => !isWait)
    .map(({ node: { resource } }) => ({ subject: nameOf(resource), text: claimOf(resource) }));
}

function inconclusiveOf(resources: Resource[]): Inconclusive | undefined {
  const affected = resources.filter(({ unchecked }) =>
    unchecked.some(({ what }) => what !== NO_HISTORY.what),
  );
  if (affected.length === 0) return undefined;
  const all = affected
    .flatMap(({ unchecked }) => unchecked)
    .filter(({ what }) => what !== NO_HISTORY.what);

  const share =
    resources.length === 1 ? 'the resource' : `${affected.length} of ${resources.length} resources`;
  const gapOf = (same: Unchecked[]): string =>
    `${firstFew(commonestFirst(same.map(({ what }) => what)), 2).join(', ')}: ${same[0]?.why}`;
  return {
    headline: `Inconclusive: ${share} could not be checked in full`,
    gaps: largestGroups(all, ({ why }) => why).map(gapOf),
    commands: commonestFirst(all.flatMap(({ command }) => command ?? [])),
  };
}

function largestGroups<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}

function commonestFirst(texts: string[]): string[] {
  return largestGroups(texts, (text) => text).map(([text = '']) => text);
}

function summaryOf({ resources, at }: ScanReport, problems: Problem[]): string {
  if (resources.length === 0)
    return 'There is no custom resource to judge. --select takes in built-in kinds too.';
  const byState = groupBy(resources, ({ reported, isConfiguration }) =>
    isConfiguration ? 'configuration' : reported,
  );
  const states = [...REPORTED_STATES, 'configuration' as const].flatMap((state) => {
    const count = byState.get(state)?.length;
    return count ? [`${count} ${state}`] : [];
  });
  const pending = resources.flatMap((resource) => resource.pending ?? []).length;
  const found =
    (problems.length === 0 ? 'No findings' : counted(problems.length, 'problem')) +
    (pending > 0 ? `, and ${pending} pending,` : '');
  const noHistory = resources.every(({ unchecked }) =>
    unchecked.some(({ what }) => what === NO_HISTORY.what),
  );
  const caveat = noHistory ? ', with no history to check' : '';
  return `${found} in ${counted(resources.length, 'resource')} (${states.join(', ')}) as of ${toTheSecond(at)}${caveat}`;
}

/** `missing-reference for 5m, since …; also error-logs`. */
export function ruleNote({ finding, age, alsoSeenBy }: Problem): string {
  const onset =
    age > 0
      ? `for ${formatDuration(age)}, since ${toTheSecond(finding.since)}`
      : 'since an unknown time';
  const also = alsoSeenBy.length > 0 ? `; also ${alsoSeenBy.join(', ')}` : '';
  return `${finding.rule} ${onset}${also}`;
}

export function evidenceLabel({ at, source }: ApiEvidence): string {
  return `${toTheSecond(at)} ${source}:`;
}

export function evidenceNote({ count = 1, origin }: ApiEvidence): string {
  const notes = [count > 1 ? `${count} times` : undefined, origin].filter(Boolean);
  return notes.length > 0 ? ` (${notes.join(', ')})` : '';
}
