import type { Dialect } from './message';
import { defuse, oneLine } from './plain-text';

const SYNTAX = /[\\`*_~[\]<>&|$!]|^[#+=-]|(?<=^\d+)[.)]/g;

const text = (raw: string): string => defuse(oneLine(raw).replace(SYNTAX, '\\$&'));

/** Nothing inside can close a fence that is longer than its longest run of backticks. */
function fenceFor(content: string, shortest: number): string {
  const runs = content.match(/`+/g) ?? [];
  return '`'.repeat(Math.max(shortest, ...runs.map((run) => run.length + 1)));
}

function code(raw: string): string {
  // Code pings nobody in a renderer, but Markdown also gets pasted where none runs.
  const content = defuse(oneLine(raw)) || ' ';
  const fence = fenceFor(content, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return `${fence}${padding}${content}${padding}${fence}`;
}

function command(raw: string): string {
  const content = oneLine(raw, Infinity);
  const fence = fenceFor(content, 3);
  return `${fence}sh\n${content}\n${fence}`;
}

function block(lines: string[]): string {
  const content = defuse(lines.join('\n'));
  const fence = fenceFor(content, 3);
  return `${fence}text\n${content}\n${fence}`;
}

export const MARKDOWN: Dialect = {
  text,
  strong: (raw) => `**${text(raw)}**`,
  code,
  command,
  block,
  link: (label, url) => `[${label}](<${url}>)`,
  bullet: '-',
  paragraphBreak: '\n\n',
};
