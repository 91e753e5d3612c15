import type { Dialect } from './message';
import { BREAK, defuse, oneLine } from './plain-text';

/**
 * Slack's message box has no escapes: it would show a backslash or `&lt;` as typed. So a
 * character that would format gives way to one that looks like it.
 */
const LOOK_ALIKES: Record<string, string> = {
  '*': '∗',
  '~': '∼',
  '`': 'ˋ',
  _: 'ˍ',
  '<': '‹',
  '>': '›',
};

/** An underscore inside a word formats nothing, and is common in the names of keys. */
const FORMATTING = /[*~`<>]|(?<![a-z\d])_|_(?![a-z\d])/gi;

const lookAlike = (character: string): string => LOOK_ALIKES[character] ?? character;

const text = (raw: string): string => defuse(oneLine(raw).replace(FORMATTING, lookAlike));

/** A command must still run when it is copied, so only what would escape the block is touched. */
function command(raw: string): string {
  const inert = oneLine(raw, Infinity)
    .replace(/[`<]/g, lookAlike)
    .replace(/@(?=here|channel|everyone)/gi, `@${BREAK}`);
  return `\`\`\`${inert}\`\`\``;
}

export const SLACK: Dialect = {
  text,
  strong: (raw) => `*${text(raw)}*`,
  code: (raw) => `\`${defuse(oneLine(raw).replace(/[`<>]/g, lookAlike)) || ' '}\``,
  command,
  block: (lines) => `\`\`\`${defuse(lines.join('\n').replace(/[`<>]/g, lookAlike))}\`\`\``,
  link: (_label, url) => url,
  bullet: '•',
  paragraphBreak: '\n',
};
