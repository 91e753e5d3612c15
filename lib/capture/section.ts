import type { KubectlCommand } from './kubectl-command';
import type { Piece } from './piece';

export interface SectionContext {
  /** The command that printed it, in a terminal paste. */
  command?: KubectlCommand;
  /** It stands among log lines, so it may be something that a controller printed. */
  inLog: boolean;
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
}

export const ONE_LINE: Follower = () => false;

export function indentOf(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 32) indent++;
  return indent;
}

export function isBlank(line: string): boolean {
  return line.trim() === '';
}
