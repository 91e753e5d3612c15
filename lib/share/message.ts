import type { ApiEvidence } from '@/lib/api/resource';
import { RULES } from '@/lib/rules/all-rules';
import { counted } from '@/lib/text/wording';
import { inUtc } from '@/lib/timeline/clock';
import { keyedEvidence } from '@/lib/timeline/evidence-key';
import type { KeyedEvidence } from '@/lib/timeline/evidence-key';
import { evidenceAgainst } from './evidence-against';
import { claimText, foldFindings } from './headline';
import {
  affectedBy,
  closedFindingIn,
  headlineOfProblem,
  headlineOfReport,
  sightsOf,
  subjectOf,
} from './report';
import type { Report, ResourceReport, ViewReport } from './report';
import { caveatOf, sightOfContent, sinceText } from './sight';

/** How one chat or tracker writes things. Each function takes raw text, and escapes it. */
export interface Dialect {
  text(raw: string): string;
  strong(raw: string): string;
  code(raw: string): string;
  command(raw: string): string;
  link(label: string, url: string): string;
  bullet: string;
  paragraphBreak: string;
}

const MOST_EVIDENCE = 4;
const MOST_FINDINGS = 3;
const MOST_PROBLEMS = 8;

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
  const sights = [sightOfContent(content)];
  const message = claim.message ? ` ${dialect.code(claim.message)}` : '';
  const details = leads.slice(0, MOST_FINDINGS).flatMap((finding, index) => {
    const opening = index === 0 ? 'Disagrees' : `Also: ${dialect.strong(finding.summary)},`;
    return [
      `${opening} ${sinceText(finding.since, sights)} (${finding.rule}):`,
      evidenceList(dialect, evidenceAgainst(claim, finding), view.evidence),
      dialect.command(finding.command),
      `Next: ${dialect.text(RULES[finding.rule].nextStep)}`,
    ];
  });
  const closed = closedFindingIn(content, view);
  const earlier = closed
    ? [
        `Disagreed ${sinceText(closed.since, sights)}, until ${inUtc(closed.closedAt ?? '')} (${closed.rule}):`,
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

function aboutView(dialect: Dialect, { problems, problemCount, sights }: ViewReport): string[] {
  const lines = problems.slice(0, MOST_PROBLEMS).map((problem) => {
    const { label, sentence } = headlineOfProblem(problem);
    const text = dialect.text(`${sentence} — ${affectedBy(problem)}`);
    return `${dialect.strong(label)}: ${text}, ${sinceText(problem.since, sights)}`;
  });
  return [list(dialect, lines, problemCount)];
}

export function writeMessage(dialect: Dialect, report: Report, url: string): string {
  const { label, sentence } = headlineOfReport(report);
  const caveat = caveatOf(sightsOf(report));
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
