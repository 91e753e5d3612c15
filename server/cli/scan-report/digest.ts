import type { ApiEvidence, ApiFinding, Resource } from '@/lib/api/resource';
import { groupBy } from '@/lib/model/group-by';
import { displayName } from '@/lib/model/kube';
import { formatDuration } from '@/lib/model/time';
import { REPORTED_STATES, SEVERITIES } from '@/lib/model/verdict';
import type { Unchecked } from '@/lib/model/verdict';
import { counted } from '@/lib/text/wording';
import { NO_HISTORY } from '@/server/engine/judging/verdict';
import { firstFew } from './plain-text';
import { claimOf, lagOf, unmuted } from './report';
import type { ScanReport } from './report';

/** The findings that have one cause. */
export interface Problem {
  title: string;
  /** The worst of them, whose evidence is shown. */
  finding: ApiFinding;
  /** Zero where a capture of one moment does not tell when it began. */
  age: number;
  subjects: string[];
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

/** People read whole seconds. `--json` keeps the fraction. */
const toTheSecond = (time: string): string => time.replace(/\.\d+/, '');

export function digestOf(report: ScanReport): Digest {
  const { resources } = report;
  const severalClusters = new Set(resources.map(({ cluster }) => cluster)).size > 1;
  const nameOf = (resource: Resource): string =>
    displayName({ ...resource, namespace: resource.namespace ?? '' }) +
    (severalClusters ? ` in ${resource.cluster}` : '');

  const honest = resources.filter(
    (resource) => resource.reported === 'failed' && unmuted(resource).length === 0,
  );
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
  const sections = [
    {
      title: 'Not ready in time',
      notes: report.unsettled.map((item) => ({ subject: nameOf(item), text: lagOf(item) })),
    },
    {
      title: 'Failed, and says so',
      notes: honest.map((item) => ({ subject: nameOf(item), text: claimOf(item) })),
    },
    {
      title: report.timeNotice
        ? 'Would be findings if they are still so'
        : 'Pending: not findings yet',
      notes: pending,
    },
    { title: 'Muted', notes: muted },
  ].filter(({ notes }) => notes.length > 0);

  const problems = problemsOf(report, nameOf);
  return {
    inconclusive: inconclusiveOf(resources),
    problems,
    sections,
    warnings: report.warnings.filter((text) => text !== report.timeNotice),
    summary: summaryOf(report, problems),
  };
}

function problemsOf(
  { resources, at }: ScanReport,
  nameOf: (resource: Resource) => string,
): Problem[] {
  const problems = new Map<string, Problem>();
  for (const resource of resources) {
    const findings = unmuted(resource);
    const leading = findings.filter(
      ({ causedBy }) => !findings.some(({ rule }) => rule === causedBy),
    );
    for (const finding of leading) {
      const { cause, rule, target, summary, since } = finding;
      const key = cause ? `${resource.cluster} ${cause.key}` : `${resource.id} ${rule} ${target}`;
      const age = Date.parse(at) - Date.parse(since);
      const problem = problems.get(key) ?? {
        title: summary,
        finding,
        age,
        subjects: [],
        alsoSeenBy: [],
      };
      problems.set(key, problem);
      if (problem.subjects.at(-1) !== nameOf(resource)) problem.subjects.push(nameOf(resource));
      if (cause && problem.subjects.length > 1) problem.title = cause.title;
      const secondary = findings
        .filter(({ causedBy }) => causedBy === rule)
        .map((other) => other.rule);
      problem.alsoSeenBy = [...new Set([...problem.alsoSeenBy, ...secondary])];
    }
  }
  const rank = ({ finding }: Problem): number => SEVERITIES.indexOf(finding.severity);
  return [...problems.values()].sort(
    (a, b) => rank(a) - rank(b) || b.subjects.length - a.subjects.length,
  );
}

/** Nearly every capture is of one moment, and that alone does not make it inconclusive. */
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
