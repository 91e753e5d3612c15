import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { parseCommandLine } from './kubectl-command';
import { looksLikeLog } from './log-lines';
import type { TextSplitter } from './text-splitter';

/** What stands on some lines of a document in place of their markup. */
interface Excerpt {
  firstLine: number;
  lastLine: number;
  /** Each with the number of the line that it was on. */
  lines: [string, number][];
}

const QUOTE_MARKS = /^(?: {0,3}> ?)+/;
/** A fence that closes at the end of a line closes nothing, so the later ones end up inside. */
const STRAY_FENCE = /(?<=[^\s`])```\s*$|^```\w*\s*$/;

const isOutput = (text: string): boolean =>
  looksLikeLog(text) || /^(?:Error from server|[{[])/.test(text) || !!parseCommandLine(text);

function excerptOf(node: Nodes, source: string): Excerpt | undefined {
  if (!node.position) return undefined;
  const { start, end } = node.position;
  const raw = source.slice(start.offset, end.offset);
  const from = (first: number, text: string): Excerpt => ({
    firstLine: start.line,
    lastLine: end.line,
    lines: text.split('\n').map((line, index) => [line.replace(STRAY_FENCE, ''), first + index]),
  });

  if (node.type === 'code') {
    // An indented block may as well be the middle of an object that has no fence around it.
    if (!/^\s*[`~]{3}/.test(raw)) return undefined;
    // People begin to paste on the line of the fence, where Markdown expects a language.
    const info =
      raw
        .replace(/^\s*[`~]+/, '')
        .split('\n', 1)[0]
        ?.trim() ?? '';
    return /[:{$[]|\s\s/.test(info) || isOutput(info)
      ? from(start.line, `${info}\n${node.value}`)
      : from(start.line + 1, node.value);
  }
  if (node.type !== 'inlineCode' && node.type !== 'strong' && node.type !== 'emphasis')
    return undefined;
  // The parser's own value has lost the line breaks, and any `*` or `_` inside.
  const marks = /^[`*_]+/.exec(raw)?.[0].length ?? 0;
  const text = raw.slice(marks, -marks).replace(/^ (?=\S)/, '');
  return isOutput(text) || (node.type === 'inlineCode' && text.includes('\n'))
    ? from(start.line, text)
    : undefined;
}

function excerptsIn(node: Nodes, source: string): Excerpt[] {
  const excerpt = excerptOf(node, source);
  if (excerpt) return [excerpt];
  return 'children' in node ? node.children.flatMap((child) => excerptsIn(child, source)) : [];
}

/** Padding every row to one huge cell would multiply the size of the text. */
const WIDEST_COLUMN = 300;
const TABLE_RULE = /^[\s|:-]*$/;
const KUBECTL_HEADER = /^[\s|*`]*(?:NAME|NAMESPACE|LAST SEEN)\b/i;

function cellsOf(row: string): string[] {
  const cells = row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);
  return cells.map((cell) =>
    cell
      .trim()
      .replace(/^(\*\*|`)(.*)\1$/, '$2')
      .replaceAll('\\|', '|'),
  );
}

/** Turns each pipe table of resources or events back into the columns that kubectl printed. */
function withPlainTables(lines: string[]): string[] {
  const plain = [...lines];
  for (let at = 1; at < lines.length; at++) {
    const [header = '', rule = ''] = [lines[at - 1], lines[at]];
    if (!TABLE_RULE.test(rule) || !rule.includes('|') || !KUBECTL_HEADER.test(header)) continue;
    let end = at + 1;
    while (lines[end]?.includes('|')) end++;
    const rows = [header.toUpperCase(), ...lines.slice(at + 1, end)].map(cellsOf);
    const widths = cellsOf(header).map((_, column) =>
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    const printed = rows.map((row) =>
      row
        .map((cell, column) => cell.padEnd(Math.min(widths[column] ?? 0, WIDEST_COLUMN)) + '   ')
        .join('')
        .trimEnd(),
    );
    // An empty line takes the rule's place, so that the rows keep their numbers.
    plain.splice(at - 1, end - at + 1, '', ...printed);
    at = end;
  }
  return plain;
}

/** Gives the splitter what a bug report quotes. Text with no markup around it is passed on as it is. */
export function splitMarkdown(quoted: string[], splitter: TextSplitter): void {
  const isInCode = new Set<number>();
  const whole = quoted.join('\n');
  for (const { lines } of excerptsIn(fromMarkdown(whole), whole))
    for (const [text, number] of lines) if (text === quoted[number - 1]) isInCode.add(number);
  // A quotation holds output as often as prose, and Markdown would take YAML in it for lists.
  const lines = withPlainTables(
    quoted.map((line, index) => (isInCode.has(index + 1) ? line : line.replace(QUOTE_MARKS, ''))),
  );
  const source = lines.join('\n');

  let next = 1;
  const pushUpTo = (end: number): void => {
    for (; next < end; next++) splitter.push(lines[next - 1] ?? '', next);
  };
  for (const { firstLine, lastLine, lines: own } of excerptsIn(fromMarkdown(source), source)) {
    pushUpTo(firstLine);
    splitter.beginBlock();
    for (const [text, number] of own) splitter.push(text, number);
    splitter.endBlock();
    next = Math.max(next, lastLine + 1);
  }
  pushUpTo(lines.length + 1);
}
