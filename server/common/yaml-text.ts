import { readFileSync } from 'node:fs';

/** Browsers and chats keep the spacing of what is copied from them with no-break spaces. */
const COPIED_SPACING = /^[ \u00A0-]+|:\u00A0/gm;

/** A YAML file that a person saved. Throws where the parser's own message would not name the cause. */
export function readYamlText(file: string): string {
  const text = readFileSync(file, 'utf8');
  if (text.includes('\0')) throw new Error('it seems to be UTF-16, so save it as UTF-8');
  if (/^\s*```/.test(text))
    throw new Error('it begins with a Markdown fence, so remove the ``` lines');
  return text.replace(COPIED_SPACING, (spacing) => spacing.replaceAll('\u00A0', ' '));
}
