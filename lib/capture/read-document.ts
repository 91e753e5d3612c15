import { isObject } from '@/lib/model/json';
import { MIB } from './limits';
import { piecesOf } from './object-pieces';
import type { Piece, ProblemPiece } from './piece';

export type Parsed = { value: unknown } | { problem: ProblemPiece };

export interface ListText {
  /** The list's own fields, with no items. */
  envelope: string;
  items: { offset: number; text: string }[];
}

export interface Syntax {
  parse(text: string): Parsed;
  /** Undefined if the lines are not a list with each item on lines of its own. */
  splitList(lines: string[]): ListText | undefined;
}

/** Parsers take many times the size of their input, so a larger list is parsed item by item. */
const LARGEST_PARSED_WHOLE = 4 * MIB;

export function problemAt(line: number, text: string): Parsed {
  return { problem: { type: 'problem', line, text } };
}

/** Reads one document. Of a broken list, it keeps every item that can be read. */
export function readDocument(lines: string[], syntax: Syntax): Piece[] {
  const size = lines.reduce((total, line) => total + line.length, 0);
  const largeList = size > LARGEST_PARSED_WHOLE ? syntax.splitList(lines) : undefined;
  if (largeList) return readItems(largeList, syntax);

  const parsed = syntax.parse(lines.join('\n'));
  if ('value' in parsed) return piecesOf(parsed.value);
  const list = syntax.splitList(lines);
  return list ? readItems(list, syntax, parsed.problem) : [parsed.problem];
}

export function readItems(list: ListText, syntax: Syntax, known?: ProblemPiece): Piece[] {
  const items: unknown[] = [];
  const problems: ProblemPiece[] = [];
  for (const { offset, text } of list.items) {
    const parsed = syntax.parse(text);
    if ('value' in parsed) items.push(parsed.value);
    else problems.push({ ...parsed.problem, line: parsed.problem.line + offset });
  }
  const envelope = syntax.parse(list.envelope);
  const fault = known ?? ('problem' in envelope ? envelope.problem : undefined);
  if (problems.length === 0 && fault) problems.push(fault);

  const fields = 'value' in envelope && isObject(envelope.value) ? envelope.value : {};
  return [...piecesOf({ ...fields, items }, problems.length === 0), ...problems];
}
