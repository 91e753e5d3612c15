import type { Problem } from '@/lib/api/overview';
import type { Diagnosis } from '@/lib/api/problem';
import type { ApiEvidence } from '@/lib/api/resource';
import { claimText } from '@/lib/model/verdict';
import { treeLines } from '@/lib/problems/tree';
import { RULES } from '@/lib/rules/all-rules';
import { counted } from '@/lib/text/wording';
import { inUtc } from '@/lib/timeline/clock';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';
import { gistOf } from '@/lib/timeline/gist';
import { evidenceAgainst } from './evidence-against';
import { foldFindings } from './headline';
import { oneLine } from './plain-text';
import {
  describeStep,
  storyInBrief,
  affectedBy,
  closedFindingIn,
  headlineOfProblem,
  headlineOfReport,
  freshnessOfReport,
  subjectOf,
} from './report';
import type { Report, ResourceReport, ViewReport } from './report';
import { caveatOf, freshnessOfContent, sinceText } from './freshness';
import type { Freshness } from './freshness';

/** How one chat or tracker writes things. Each function takes raw text, and escapes it. */
export interface Dialect {
  text(raw: string): string;
  strong(raw: string): string;
  code(raw: string): string;
  command(raw: string): string;
  /** Lines in a fixed-width font, each of which has been through `oneLine`. */
  block(lines: string[]): string;
  link(label: string, url: string): string;
  bullet: string;
  paragraphBreak: string;
}

const MOST_EVIDENCE = 4;
const MOST_FINDINGS = 3;
const MOST_PROBLEMS = 8;
const MOST_TREE_ROWS = 12;
const MOST_STEPS = 6;

function list(dialect: Dialect, items: string[], total: number): string {
  const rest = total > items.length ? [`and ${total - items.length} more`] : [];
  return [...items, ...rest].map((item) => `${dialect.bullet} ${item}`).join('\n');
}

function evidenceLine(dialect: Dialect, { source, at, text, count = 1 }: ApiEvidence): string {
  const repeats = count > 1 ? ` ×${count}` : '';
  return `${source}, ${inUtc(at)}${repeats}: ${dialect.code(text)}`;
}

function evidenceList(dialect: Dialect, all: KeyedEvidence[], selected?: string): string {
  const shown = all.filter(({ key }, index) => index < MOST_EVIDENCE || key === selected);
  const lines = shown.map((evidence) => evidenceLine(dialect, evidence));
  return list(dialect, lines, all.length);
}

function aboutResource(dialect: Dialect, { content, view }: ResourceReport): string[] {
  const { claim, findings, unchecked } = content.resource;
  const leads = foldFindings(findings)
    .map(({ lead }) => lead)
    .filter(({ mutedBy }) => !mutedBy);
  const freshness = [freshnessOfContent(content)];
  const message = claim.message ? ` ${dialect.code(claim.message)}` : '';
  const details = leads.slice(0, MOST_FINDINGS).flatMap((finding, index) => {
    const opening = index === 0 ? 'Disagrees' : `Also: ${dialect.strong(finding.summary)},`;
    return [
      `${opening} ${sinceText(finding.since, freshness)} (${finding.rule}):`,
      evidenceList(dialect, evidenceAgainst(claim, finding), view.evidence),
      dialect.command(finding.command),
      `Next: ${dialect.text(RULES[finding.rule].nextStep)}`,
    ];
  });
  const closed = closedFindingIn(content, view);
  const earlier = closed
    ? [
        `Disagreed ${sinceText(closed.since, freshness)}, until ${inUtc(closed.closedAt ?? '')} (${closed.rule}):`,
        evidenceList(dialect, keyedEvidence(closed), view.evidence),
      ]
    : [];
  const omitted = leads.length - MOST_FINDINGS;
  const blindSpots = unchecked.map(({ what, why }) => `${what} (${why})`).join('; ');
  return [
    ...earlier,
    `${closed ? 'Now reports' : 'Reports'} ${dialect.code(claimText(claim))}${message}`,
    ...details,
    omitted > 0 ? `And ${counted(omitted, 'more finding')}.` : '',
    blindSpots && `Not checked: ${dialect.text(blindSpots)}`,
  ];
}

function aboutProblem(
  dialect: Dialect,
  diagnosis: Diagnosis,
  { since, closed }: Problem,
  freshness: Freshness[],
): string[] {
  const { tree, changes, finding, latestError } = diagnosis;
  const lines = treeLines(tree, (text) => oneLine(text, 200));
  // The cause is at the foot of the tree, so a long one loses its middle.
  if (lines.length > MOST_TREE_ROWS) {
    const cut = lines.length - MOST_TREE_ROWS + 1;
    lines.splice(MOST_TREE_ROWS / 2, cut, `… ${cut} more lines`);
  }
  const steps = storyInBrief(diagnosis, MOST_STEPS).map(
    (step) => `${inUtc(step.at)}: ${dialect.text(describeStep(step, diagnosis))}`,
  );
  const evidence = finding
    ? [
        `Evidence (${finding.rule}):`,
        evidenceList(dialect, keyedEvidence(finding)),
        ...(closed
          ? []
          : [
              dialect.command(finding.command),
              `Next: ${dialect.text(RULES[finding.rule].nextStep)}`,
            ]),
      ]
    : [];
  return [
    closed
      ? `What was affected ${sinceText(since, freshness)}, until ${inUtc(closed.at)}:`
      : `What is affected, ${sinceText(since, freshness)}:`,
    dialect.block(lines),
    'What changed:',
    list(dialect, steps, changes.length),
    ...evidence,
    latestError ? `Latest error: ${dialect.code(gistOf(latestError))}` : '',
  ];
}

function aboutView(
  dialect: Dialect,
  { problems, problemCount, freshness, diagnosis }: ViewReport,
): string[] {
  if (diagnosis && problems[0]) return aboutProblem(dialect, diagnosis, problems[0], freshness);
  const lines = problems.slice(0, MOST_PROBLEMS).map((problem) => {
    const { label, sentence } = headlineOfProblem(problem);
    const text = dialect.text(`${sentence} — ${affectedBy(problem)}`);
    return `${dialect.strong(label)}: ${text}, ${sinceText(problem.since, freshness)}`;
  });
  return [list(dialect, lines, problemCount)];
}

export function writeMessage(dialect: Dialect, report: Report, url: string): string {
  const { label, sentence } = headlineOfReport(report);
  const caveat = caveatOf(freshnessOfReport(report));
  const paragraphs = [
    dialect.strong(`${label}: ${sentence}`),
    dialect.text(`${subjectOf(report)}, as of ${inUtc(report.takenAt)}`),
    caveat && dialect.strong(caveat),
    report.note && `Note: ${dialect.text(report.note)}`,
    ...(report.type === 'resource' ? aboutResource(dialect, report) : aboutView(dialect, report)),
    dialect.link('Open in Crosscheck', url),
  ];
  return paragraphs.filter((paragraph) => paragraph !== '').join(dialect.paragraphBreak);
}
