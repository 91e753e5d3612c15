import type { Inbox, Problem, Source } from '@/lib/api/overview';
import type { ClusterChange, Diagnosis } from '@/lib/api/problem';
import type { Filter } from '@/lib/api/queries';
import type { FindingRecord } from '@/lib/api/resource';
import type { FrozenResource, Snapshot } from '@/lib/api/snapshots';
import { isInView } from '@/lib/dashboard/browse-view';
import type { Time } from '@/lib/model/time';
import { naming } from '@/lib/problems/group';
import { spansClusters } from '@/lib/problems/tree';
import { counted, formatCount, listed } from '@/lib/text/wording';
import { holdsEvidence } from '@/lib/timeline/evidence-key';
import { parseView } from '@/lib/timeline/view';
import type { View } from '@/lib/timeline/view';
import { withLinkedEvidence } from './evidence-against';
import { headlineOfContent, HONEST_FAILURE, isTroubled, nameOf, severityMark } from './headline';
import type { Headline } from './headline';
import {
  caveatOf,
  latestPresent,
  freshnessOfContent,
  freshnessOfSource,
  freshnessOfSnapshot,
} from './freshness';
import type { Freshness } from './freshness';

interface ReportBase {
  takenAt: Time;
  note: string;
}

export interface ResourceReport extends ReportBase {
  type: 'resource';
  content: FrozenResource;
  view: View;
}

export interface ViewReport extends ReportBase {
  type: 'view';
  filter: Filter;
  problems: Problem[];
  /** How many there are, listed or not. */
  problemCount: number;
  /** How many resources match. */
  total: number;
  worst: FrozenResource[];
  /** Set where the view is of one problem. */
  diagnosis?: Diagnosis;
  /** Clusters of which nothing is shown, because permissions there could not be checked. */
  leftOut: string[];
  freshness: Freshness[];
}

/** What is being shared, live or frozen. Every format is made from one. */
export type Report = ResourceReport | ViewReport;

export function reportOfSnapshot(snapshot: Snapshot): Report {
  const { subject, frozen, problems, problemCount, total, note, leftOut, diagnosis } = snapshot;
  const [content] = frozen;
  if (subject.type === 'resource' && content) {
    const takenAt = Date.parse(content.timeline.now);
    const view = parseView(snapshot.view);
    return { type: 'resource', takenAt, note, content: withLinkedEvidence(content, view), view };
  }
  const filter = subject.type === 'view' ? subject.filter : {};
  const freshness = freshnessOfSnapshot(snapshot);
  const takenAt = latestPresent(freshness) ?? Date.parse(snapshot.createdAt);
  const contents = { problems, problemCount, total, worst: frozen, diagnosis };
  return { type: 'view', takenAt, note, filter, ...contents, leftOut, freshness };
}

interface LiveView {
  filter: Filter;
  inbox: Inbox;
  /** How many resources match. */
  total: number;
  sources: Source[];
  leftOut: string[];
  diagnosis?: Diagnosis;
}

/** The id of the problem, if a filter asks for all of one and nothing else. */
export function wholeProblemIn({ problem, ...others }: Filter): string | undefined {
  return Object.values(others).every((one) => one === undefined) ? problem : undefined;
}

/** What is shared reaches people who may not read logs. */
export function withoutQuote({ plainTitle, ...problem }: Problem): Problem {
  return { ...problem, title: plainTitle ?? problem.title };
}

export function reportOfView(
  { filter, inbox, total, sources, leftOut, diagnosis }: LiveView,
  now: Time,
): ViewReport {
  const freshness = sources.filter((source) => isInView(source, filter)).map(freshnessOfSource);
  const takenAt = latestPresent(freshness) ?? now;
  const contents = {
    problems: inbox.problems.map(withoutQuote),
    problemCount: inbox.total,
    total,
    worst: [],
    diagnosis,
  };
  return { type: 'view', takenAt, note: '', filter, ...contents, leftOut, freshness };
}

export function freshnessOfReport(report: Report): Freshness[] {
  return report.type === 'view' ? report.freshness : [freshnessOfContent(report.content)];
}

export function headlineOfProblem({ type, severity, title, closed }: Problem): Headline {
  const ending = closed?.resolution === 'fixed' ? 'Fixed' : 'No longer observed';
  if (closed) return { tone: 'neutral', label: ending, sentence: title };
  const kind = type === 'failure' ? HONEST_FAILURE : severityMark(severity);
  return { ...kind, sentence: title };
}

/** The title of a problem of one resource is a sentence about it, which does not name it. */
export function standaloneTitle({
  title,
  count,
  resources: [first],
}: Pick<Problem, 'title' | 'count' | 'resources'>): string {
  return first && count === 1 ? naming(nameOf(first), title) : title;
}

/** `Shovel default/orders and 39 more in prod`. Namesakes in several clusters are named once. */
export function affectedBy({ resources, count }: Problem): string {
  const named = [...new Set(resources.map(nameOf))].slice(0, 2);
  const others = count - resources.filter((one) => named.includes(nameOf(one))).length;
  const names = listed(others > 0 ? [...named, `${formatCount(others)} more`] : named);
  const clusters = [...new Set(resources.map(({ cluster }) => cluster))];
  return clusters.length > 0 ? `${names} in ${listed(clusters)}` : names;
}

/** Whether a step of a problem's story is something that was done, and not a finding. */
export const wasDone = ({ type }: ClusterChange): boolean => type !== 'began' && type !== 'ended';

/** The steps that a short form has room for. They start just before the problem began. */
export function storyInBrief({ changes }: Diagnosis, length: number): ClusterChange[] {
  const began = changes.findIndex(({ type }) => type === 'began');
  const start = Math.min(began - Math.ceil(length / 2), changes.length - length);
  return changes.slice(Math.max(0, start)).slice(0, length);
}

/** A step as one sentence, which names its resource where its own words do not. */
export function describeStep(step: ClusterChange, { tree }: Diagnosis): string {
  const { type, text, resource, cluster } = step;
  const where = spansClusters(tree) ? ` in ${cluster}` : '';
  if (resource && type !== 'reference') return `${nameOf(resource)}${where}: ${text}`;
  return type === 'ended' ? text : text + where;
}

/** These hold ids, which mean nothing to a reader. */
const OPAQUE_FILTERS = ['problem', 'controller', 'source'];

/** A view of one cluster lacks no other. */
function missingClusters({ leftOut, filter }: ViewReport): string[] {
  return leftOut.filter((cluster) => (filter.cluster ?? cluster) === cluster);
}

/** `12 resources with kind Shovel, namespace shop` */
export function describeView(filter: Filter, total: number): string {
  const terms = Object.entries(filter)
    .filter(([name, value]) => value !== undefined && !OPAQUE_FILTERS.includes(name))
    .map(([name, value]) => `${name === 'q' ? 'text' : name} ${String(value)}`);
  const resources = counted(total, 'resource');
  return terms.length > 0 ? `${resources} with ${terms.join(', ')}` : resources;
}

export function subjectOf(report: Report): string {
  if (report.type === 'resource') {
    const { resource } = report.content;
    return `${nameOf(resource)} in ${resource.cluster}`;
  }
  const [problem] = wholeProblemIn(report.filter) ? report.problems : [];
  const subject = problem ? affectedBy(problem) : describeView(report.filter, report.total);
  const missing = missingClusters(report);
  if (missing.length === 0) return subject;
  return `${subject}, without ${listed(missing)}, where permissions could not be checked`;
}

/** The finding that a view points at, if it has closed. It is then what is being shared. */
export function closedFindingIn(
  { timeline }: FrozenResource,
  view: View,
): FindingRecord | undefined {
  return timeline.findings.find(
    (finding) => finding.closedAt && holdsEvidence(finding, view.evidence),
  );
}

function headlineOfResource({ content, view }: ResourceReport): Headline {
  const closed = closedFindingIn(content, view);
  const now = headlineOfContent(content);
  if (!closed) return now;
  // An old link must not read as the all-clear while something else is wrong.
  if (isTroubled(content.resource))
    return { ...now, sentence: `${now.sentence}. Earlier: ${closed.summary}` };
  return { tone: 'neutral', label: 'Closed finding', sentence: closed.summary };
}

export function headlineOfReport(report: Report): Headline {
  if (report.type === 'resource') return headlineOfResource(report);
  const [worst] = report.problems;
  const missing = missingClusters(report);
  if (!worst && missing.length > 0) {
    return {
      tone: 'neutral',
      label: 'Incomplete',
      sentence: `Nothing is shown of ${listed(missing)}`,
    };
  }
  if (!worst) {
    const label = caveatOf(report.freshness) ? 'Incomplete' : 'No findings';
    return { tone: 'neutral', label, sentence: 'No finding is open in what could be checked' };
  }
  const headline = headlineOfProblem(worst);
  const others = report.problemCount - 1;
  if (others === 0) return { ...headline, sentence: standaloneTitle(worst) };
  return {
    ...headline,
    sentence: `${worst.title} (and ${counted(others, 'other problem')})`,
  };
}

/** A name that every file system takes, with no extension. */
export function fileNameOf(report: Report): string {
  const list = report.type === 'view' && report.diagnosis ? 'problem' : 'view';
  const name = report.type === 'resource' ? nameOf(report.content.resource) : list;
  const stamp = new Date(report.takenAt).toISOString().slice(0, 16).replace(/[-:]/g, '');
  const subject = name.toLowerCase().replace(/[^a-z0-9.]+/g, '-');
  return `crosscheck-${subject.slice(0, 80)}-${stamp}Z`;
}
