import { formatBytes } from '@/lib/text/bytes';
import { clusterApiEventSection } from './cluster-api-events';
import { descriptionPartSection, descriptionSection } from './description-part';
import { eventTableSection } from './event-table';
import { getTableSection } from './get-table';
import { auditLineSection, jsonSection } from './json-section';
import { parseCommandLine, subjectOf } from './kubectl-command';
import type { KubectlCommand } from './kubectl-command';
import { kubectlErrorSection } from './kubectl-errors';
import { LIMITS } from './limits';
import { looksLikeLog } from './log-lines';
import type { LogSource } from './log-lines';
import type { PartialPiece, Piece } from './piece';
import { newList, readItems } from './read-document';
import { indentOf, isBlank } from './section';
import type { Follower, SectionContext, SectionType } from './section';
import { yamlSection } from './yaml-section';

/** Everything that a capture's text can hold besides logs. The first to claim a line has it. */
const SECTION_TYPES: readonly SectionType[] = [
  auditLineSection,
  kubectlErrorSection,
  clusterApiEventSection,
  jsonSection,
  descriptionSection,
  descriptionPartSection,
  eventTableSection,
  getTableSection,
  yamlSection,
];

/** Characters of a list that are parsed at once. Few enough for their garbage to be collected young. */
const LIST_PART = 256 * 1024;

export interface TextListener {
  /**
   * Parsing is left to the listener, so that a pass which only wants logs does not pay for it.
   * `firstLine` is undefined for a section that a controller may have logged.
   */
  section?(read: () => Piece[], size: number, firstLine?: number): void;
  log?(line: string, source: LogSource | undefined): void;
  /** A line that is nothing we know. `isOutput` where it seems to come from a program. */
  prose?(line: string, number: number, isOutput: boolean): void;
}

interface OpenSection {
  type: SectionType;
  follows: Follower;
  context: SectionContext;
  firstLine: number;
  indent: number;
  lines: string[];
  size: number;
  /** The size at which to try to pass on the items so far. */
  partSize: number;
}

/** Indented, in columns, or a key with its value: not how people write sentences. */
const LOOKS_LIKE_OUTPUT = /^\s\s+[^\s#]|\S\s{3,}\S|^[a-z][\w.-]*: \S/;
const FILLER = /^\s*(?:#|(?:---|\.{3}|…)\s*$)/;
/** An excerpt may begin deep inside one of an object's parts, and go on into the next. */
const NEXT_PART = /^\s*(?:spec|status|Spec|Status):\s*$/;
const GOES_ON = /^(?:[\s#-]|(?:kind|metadata|spec|status):)/;
const DUMP_START = /^==== START logs for container (\S+) of pod (\S+)\/(\S+) ====$/;
const DUMP_END = /==== END logs for container \S+ of pod \S+ ====$/;

/** Splits a file into its sections and log lines, whatever prompts and prose lie between. */
export class TextSplitter {
  private held: string | undefined;
  /** Of the held line. */
  private number = 0;
  private section: OpenSection | undefined;
  private command: KubectlCommand | undefined;
  private isCommandAnswered = false;
  private source: LogSource | undefined;
  private inLog = false;
  private logIndent = 0;
  /** In a paste, what follows an empty line need not be the log's. */
  private isPastLog = false;
  private inDumpedLog = false;
  private inBlock = false;

  constructor(
    private readonly listener: TextListener,
    private readonly mayBePaste = false,
  ) {}

  push(line: string, number = this.number + 1): void {
    if (this.held !== undefined) this.take(this.held, line);
    this.held = line;
    this.number = number;
  }

  end(): void {
    if (this.held !== undefined) this.take(this.held, '');
    this.held = undefined;
    this.close();
  }

  /** A command often stands just above the block of code that holds its output. */
  beginBlock(): void {
    this.end();
    this.restart(this.isCommandAnswered ? undefined : this.command);
    this.inBlock = true;
  }

  endBlock(): void {
    this.end();
    this.restart(this.isCommandAnswered ? undefined : this.command);
    this.inBlock = false;
  }

  private take(line: string, next: string): void {
    if (this.inDumpedLog) this.takeDumpedLog(line);
    else if (!this.takeBoundary(line, next) && !this.extend(line, next) && !this.open(line)) {
      this.takeLoose(line, this.number);
    }
  }

  private takeDumpedLog(line: string): void {
    const end = line.endsWith('====') ? DUMP_END.exec(line) : null;
    if (end?.index !== 0) this.listener.log?.(line.slice(0, end?.index), this.source);
    if (!end) return;
    this.inDumpedLog = false;
    this.source = undefined;
  }

  private takeBoundary(line: string, next: string): boolean {
    const indent = indentOf(line);
    if (indent > (this.section?.indent ?? Infinity) || looksLikeLog(line)) return false;
    const text = line.slice(indent);
    const dumped = DUMP_START.exec(text);
    if (dumped) {
      this.close();
      this.source = { container: dumped[1], namespace: dumped[2], pod: dumped[3] ?? '' };
      this.inDumpedLog = true;
      return true;
    }
    // A root prompt and a comment within a YAML object look the same.
    if (this.section && text.startsWith('#') && GOES_ON.test(next)) return false;
    const command = parseCommandLine(text);
    if (command) this.restart(command);
    return command !== undefined;
  }

  private restart(command: KubectlCommand | undefined): void {
    this.close();
    this.command = command;
    this.isCommandAnswered = false;
    this.logIndent = 0;
    this.inLog = command?.verb === 'logs';
    this.source = command && this.inLog ? sourceOf(command) : undefined;
  }

  private extend(line: string, next: string): boolean {
    const { section } = this;
    if (!section) return false;
    const text = outdent(line, section.indent);
    const leavesPart = indentOf(line) < section.indent && NEXT_PART.test(line);
    if (leavesPart || !section.follows(text, outdent(next, section.indent))) {
      this.close();
      return false;
    }
    section.size += text.length;
    if (section.size <= LIMITS.document) section.lines.push(text);
    if (section.size > section.partSize) this.passOnItems(section);
    return true;
  }

  /** Takes every item but the last, which may go on, out of a list. What remains is still a list. */
  private passOnItems(section: OpenSection): void {
    const { type, lines, context } = section;
    const { syntax } = type;
    const items = type.confirm?.(lines) === false ? [] : (syntax?.splitList(lines)?.items ?? []);
    const [first, last] = [items[0], items.pop()];
    if (syntax && first && last && first !== last) {
      const list = (context.list ??= newList());
      this.passOn(section, () => readItems(items, syntax, list));
      section.firstLine += lines.splice(first.offset, last.offset - first.offset).length;
      section.size = last.text.length;
    }
    section.partSize = LIST_PART + 2 * section.size;
  }

  private passOn({ context, firstLine, size }: OpenSection, read: () => Piece[]): void {
    const { command } = context;
    const placed = (piece: Piece): Piece => {
      if (piece.type === 'partial' && piece.form !== 'row') return namedBy(command, piece);
      if (piece.type === 'problem') return { ...piece, line: piece.line + firstLine - 1 };
      const isPicked = piece.type === 'object' && command?.isSelective;
      return isPicked ? { ...piece, savedSingly: true } : piece;
    };
    this.isCommandAnswered = true;
    this.listener.section?.(() => read().map(placed), size, context.inLog ? undefined : firstLine);
  }

  private open(line: string): boolean {
    const indent = indentOf(line);
    const inLog = this.inLog && !this.isPastLog;
    if (indent > 0 && inLog) return false;
    const text = line.slice(indent);
    const context = { command: this.command, inLog };
    for (const type of SECTION_TYPES) {
      const follows = type.open(text, context);
      if (!follows) continue;
      const start = { firstLine: this.number, indent, size: text.length, partSize: LIST_PART };
      this.section = { type, follows, context, lines: [text], ...start };
      return true;
    }
    return false;
  }

  private close(): void {
    const { section } = this;
    if (!section) return;
    this.section = undefined;
    if (section.type.confirm?.(section.lines) === false) {
      section.lines.forEach((line, index) => this.takeLoose(line, section.firstLine + index));
    } else {
      this.passOn(section, () => readSection(section));
    }
  }

  private takeLoose(line: string, number: number): void {
    const indent = this.inLog ? this.logIndent : indentOf(line);
    const isLogLine = looksLikeLog(outdent(line, indent));
    if (isLogLine) [this.inLog, this.logIndent] = [true, indent];
    this.isPastLog = this.mayBePaste && !isLogLine && (this.isPastLog || isBlank(line));
    this.isCommandAnswered ||= isLogLine;
    if (this.inLog) this.listener.log?.(outdent(line, indent), this.source);
    else if (!isBlank(line)) {
      const isOutput = (this.inBlock || LOOKS_LIKE_OUTPUT.test(line)) && !FILLER.test(line);
      this.listener.prose?.(line, number, isOutput);
    }
  }
}

function namedBy(command: KubectlCommand | undefined, part: PartialPiece): PartialPiece {
  const { kind, name } = subjectOf(command);
  const namespace = part.namespace ?? command?.namespace;
  return { ...part, kind: part.kind ?? kind, name: part.name ?? name, namespace };
}

function outdent(line: string, indent: number): string {
  return indent === 0 ? line : line.slice(Math.min(indent, indentOf(line)));
}

function sourceOf({ operands, namespace, container }: KubectlCommand): LogSource | undefined {
  const pod = operands[0]?.split('/').at(-1);
  return pod ? { namespace, pod, container: container ?? operands[1] } : undefined;
}

function readSection({ type, lines, context, size }: OpenSection): Piece[] {
  if (size < LIMITS.document) return type.read(lines, context);
  const text = `a document is larger than the limit of ${formatBytes(LIMITS.document)}`;
  return [{ type: 'problem', line: 1, text }];
}
