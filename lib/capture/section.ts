import type { KubectlCommand } from './kubectl-command';
import type { ListPiece, Piece } from './piece';
import type { Syntax } from './read-document';

export interface SectionContext {
  /** The command that printed it, in a terminal paste. */
  command?: KubectlCommand;
  /** It stands among log lines, so it may be something that a controller printed. */
  inLog: boolean;
  /** Set once the first items of a long list have been taken from its lines. */
  list?: ListPiece;
}

/** Is given each further line in turn, with the one after, and says whether it still belongs. */
export type Follower = (line: string, next: string) => boolean;

/** A kind of text that can be told from its first line, wherever in a file that is. */
export interface SectionType {
  /** Returns a follower if such a section may begin with this line. */
  open(line: string, context: SectionContext): Follower | undefined;
  /** A quick look at the whole. Lines that fail it are log lines or prose after all. */
  confirm?(lines: string[]): boolean;
  read(lines: string[], context: SectionContext): Piece[];
  /** Given where it may be a list, so that a long one can be read item by item. */
  syntax?: Syntax;
}

export const ONE_LINE: Follower = () => false;

export function indentOf(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 32) indent++;
  return indent;
}

/** A line that stands for what the writer of a report left out. */
export const ELISION = /^\s*[[(<]?(?:\.{3,}|…|snip)[\])>]?\s*$/;

export function isBlank(line: string): boolean {
  return line.trim() === '';
}
