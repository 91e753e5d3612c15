import colors from 'picocolors';
import type { Severity } from '@/lib/model/verdict';
import { RULES } from '@/lib/rules/all-rules';
import { digestOf, evidenceLabel, evidenceNote, ruleNote } from './digest';
import type { Inconclusive, Problem } from './digest';
import { excerpt, firstFew, plainText } from './plain-text';
import type { ScanReport } from './report';

/** picocolors would colour any output in CI, even one that goes to a file. */
const { bold, cyan, dim, red, yellow } = colors.createColors(
  colors.isColorSupported && process.stdout.isTTY === true,
);

const SEVERITY_COLORS: Record<Severity, (text: string) => string> = {
  critical: red,
  warning: yellow,
  info: cyan,
};
const ANOTHER_TIME = 'To judge it as of another time, give --at.';
const MOST_LISTED = 10;

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export function textReport(report: ScanReport): string {
  const { inconclusive, problems, sections, warnings, summary } = digestOf(report);
  const blocks = [
    report.timeNotice ? [yellow(`${report.timeNotice} ${ANOTHER_TIME}`)] : [],
    inconclusive ? inconclusiveLines(inconclusive) : [],
    ...problems.map(problemLines),
    ...sections.map(({ title, notes }) => [
      bold(title),
      ...indented(
        notes.flatMap(
          ({ subject, text, tree }) => tree ?? `${plainText(subject)}  ${excerpt(text)}`,
        ),
      ),
    ]),
    warnings.length > 0
      ? [bold('Warnings'), ...indented(firstFew(warnings, 2 * MOST_LISTED).map(excerpt))]
      : [],
    [bold(summary)],
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function inconclusiveLines({ headline, gaps, commands }: Inconclusive): string[] {
  const lines = [yellow(bold(headline)), ...indented(firstFew(gaps, MOST_LISTED).map(excerpt))];
  if (commands.length === 0) return lines;
  return [
    ...lines,
    'To collect what is lacking, and scan it with the rest:',
    ...indented(firstFew(commands, MOST_LISTED).map(plainText)),
  ];
}

function problemLines(problem: Problem): string[] {
  const { title, finding, subjects, tree } = problem;
  const { severity, evidence, command } = finding;
  return [
    `${SEVERITY_COLORS[severity](bold(severity.toUpperCase()))} ${bold(plainText(title))}`,
    ...indented([
      ...(tree ?? firstFew(subjects, MOST_LISTED).map(plainText)),
      dim(ruleNote(problem)),
      ...evidence.map(
        (item) =>
          `${dim(evidenceLabel(item))} ${excerpt(item.text)}${dim(plainText(evidenceNote(item)))}`,
      ),
      `${dim('Confirm:')} ${plainText(command)}`,
      `${dim('Next:')} ${RULES[finding.rule].nextStep}`,
    ]),
  ];
}
