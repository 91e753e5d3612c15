import { isInObjectTree, isNamedAsLog } from '@/lib/capture/layout';
import { TextSplitter } from '@/lib/capture/text-splitter';
import type { TextListener } from '@/lib/capture/text-splitter';
import { readLines } from './text-lines';
import type { Peeked } from './text-lines';

/** GitHub takes a quarter of this in one comment. */
const LONGEST_MARKDOWN = 256 * 1024;
/** A fence, a quotation, a table, a numbered list, or a line with code or bold text that is not indented. */
const MARKUP =
  /^(?: {0,3}(?:```|~~~)|>|`|[ |]*:?-+:? *\||\*\*[^*]|\d\. |(?:[A-Z]|[*-] +[A-Z`*])[^"]*`)/;

/** Both readings of a capture split a file in this way, so they agree on which lines are logs. */
export async function splitFile(
  path: string,
  content: Peeked,
  listener: TextListener,
): Promise<void> {
  const mayBePaste = !isNamedAsLog(path) && !isInObjectTree(path);
  const splitter = new TextSplitter(listener, mayBePaste);
  const start: string[] = [];
  let room = mayBePaste ? LONGEST_MARKDOWN : 0;
  const passOnStart = (): void => start.splice(0).forEach((line) => splitter.push(line));
  try {
    await readLines(content, (line) => {
      room -= line.length + 1;
      if (room >= 0) return void start.push(line);
      if (start.length > 0) passOnStart();
      splitter.push(line);
    });
    if (start.some((line) => MARKUP.test(line))) {
      const { splitMarkdown } = await import('@/lib/capture/markdown');
      splitMarkdown(start.splice(0), splitter);
    }
  } finally {
    passOnStart();
  }
  splitter.end();
}
