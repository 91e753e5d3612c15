import { digestOf, evidenceLabel, evidenceNote, ruleNote } from './digest';
import type { Inconclusive, Problem } from './digest';
import { excerpt, firstFew, plainText } from './plain-text';
import type { ScanReport } from './report';

const MOST_LISTED = 20;

function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** Only in a code span is text safe from becoming a link, an image or a mention. */
function code(text: string): string {
  const plain = excerpt(text);
  const ticks = ticksAround(plain, 1);
  return ticks === '`' ? `\`${plain}\`` : `${ticks} ${plain} ${ticks}`;
}

function fenced(lines: string[], language: string): string {
  const text = lines.map(plainText).join('\n');
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

const list = (items: string[]): string =>
  firstFew(items, MOST_LISTED)
    .map((item) => `- ${item}`)
    .join('\n');

export function markdownReport(report: ScanReport): string {
  const { inconclusive, problems, sections, warnings, summary } = digestOf(report);
  return [
    '## Crosscheck',
    ...(report.timeNotice ? [report.timeNotice] : []),
    ...(inconclusive ? inconclusiveBlocks(inconclusive) : []),
    `**${summary}**`,
    ...problems.flatMap(problemBlocks),
    ...sections.flatMap(({ title, notes }) => [
      `### ${title}`,
      list(notes.map(({ subject, text }) => `${code(subject)}: ${code(text)}`)),
      ...notes.slice(0, MOST_LISTED).flatMap(({ tree }) => (tree ? fenced(tree, 'text') : [])),
    ]),
    ...(warnings.length > 0 ? ['### Warnings', list(warnings.map(code))] : []),
  ].join('\n\n');
}

function inconclusiveBlocks({ headline, gaps, commands }: Inconclusive): string[] {
  const blocks = [`**${headline}**`, list(gaps.map(code))];
  if (commands.length === 0) return blocks;
  const rest = commands.length - MOST_LISTED;
  const lines = [...commands.slice(0, MOST_LISTED), ...(rest > 0 ? [`# and ${rest} more`] : [])];
  return [...blocks, 'To collect what is lacking:', fenced(lines, 'sh')];
}

function problemBlocks(problem: Problem): string[] {
  const { title, finding, subjects, tree } = problem;
  const { severity, evidence, command } = finding;
  return [
    `### ${severity.toUpperCase()}: ${code(title)}`,
    tree ? fenced(tree, 'text') : list(subjects.map(code)),
    `${ruleNote(problem)}. Evidence:`,
    list(evidence.map((item) => `${evidenceLabel(item)} ${code(item.text + evidenceNote(item))}`)),
    fenced([command], 'sh'),
  ];
}
