import { AuditLog } from '@/lib/capture/audit/audit-log';
import { parseStamp } from '@/lib/capture/capture-time';
import { FileContents } from '@/lib/capture/file-contents';
import {
  clusterFolderOf,
  recordedFileOf,
  isInObjectTree,
  isMeantForObjects,
  isNamedAsLog,
  isTimestampFile,
  localTimeOf,
  logPlaceOf,
} from '@/lib/capture/layout';
import { MIB } from '@/lib/capture/limits';
import { replayRecording } from '@/lib/capture/recording';
import type { Time } from '@/lib/model/time';
import { counted } from '@/lib/text/wording';
import { redactText } from '@/lib/redaction/redact-text';
import type { ExportedSource } from './export-reader';
import { checkMemory } from './memory';
import { splitFile } from './split-file';
import { readLines, textOf } from './text-lines';
import type { Peeked } from './text-lines';
import type { FileVisitor } from './walk-files';

const STRUCTURED_NAME = /\.(?:ya?ml|json)(?:\.gz)?$/i;
const ARCHIVE_NAME = /\.(?:tar|tgz|tar\.gz|zip)$/i;
/** A tool such as `jq -S` reorders its keys, and a paste puts a fence above it. */
const EXPORT_HEADER = /^\s*\{[^{}\n]*"format"\s*:\s*"crosscheck-export"/m;
const MOST_PROBLEMS_A_FILE = 5;
/** While a document is parsed, it takes about this many times its size. */
const PARSING_GROWTH = 6;

/** The first reading of a capture. It keeps all but the logs, and notes which files have those. */
export class ObjectPass implements FileVisitor {
  readonly files: FileContents[] = [];
  readonly exported: ExportedSource[] = [];
  readonly logPaths = new Set<string>();
  /** A time in a file's name, whose zone is unknown. */
  localTime: Time | undefined;
  /** Warnings about files that may never have been meant to hold objects. */
  private readonly doubts: string[] = [];
  /** By the folder of their cluster. */
  private readonly auditLogs = new Map<string | undefined, AuditLog>();
  /** The lines of each of crust-gather's files of changes. */
  private readonly recordings = new Map<string, string[]>();

  constructor(
    readonly warn: FileVisitor['warn'],
    readonly progress: FileVisitor['progress'],
  ) {}

  wants(path: string): boolean {
    this.localTime ??= localTimeOf(path);
    if (!logPlaceOf(path)) return true;
    this.logPaths.add(path);
    return false;
  }

  async visit(path: string, content: Peeked, isNamed: boolean): Promise<void> {
    const file = new FileContents(path, isNamed);
    const isExpected = isNamed || STRUCTURED_NAME.test(path) || ARCHIVE_NAME.test(path);
    const warn = (text: string): void => {
      const bearsOnVerdict =
        isNamed || isMeantForObjects(path) || file.objects.length > 0 || file.audit;
      if (bearsOnVerdict) this.warn(path + text);
      else this.doubts.push(path + text);
    };
    const start = textOf(content.head);
    if (start === undefined && isExpected)
      warn(': is not text in UTF-8 or UTF-16, or an archive that can be read');
    if (start === '' && isNamed) warn(': is empty');
    if (!start) return;
    if (EXPORT_HEADER.test(start)) return this.readExport(path, content);

    if (recordedFileOf(path)) {
      const lines: string[] = [];
      this.recordings.set(path, lines);
      return readLines(content, (line) => lines.push(line));
    }
    if (isTimestampFile(path)) {
      this.files.push(file);
      return readLines(content, (line) => file.noteTime(parseStamp(line)));
    }
    let firstProse: number | undefined;
    const unread = { first: 0, places: 0, last: -1 };
    const noteUnread = (line: number): void => {
      unread.first ||= line;
      if (line > unread.last + 1) unread.places++;
      unread.last = line;
    };
    await splitFile(path, content, {
      section: (read, size, firstLine) => {
        if (size > MIB) checkMemory(size * PARSING_GROWTH);
        const pieces = read();
        for (const piece of pieces) {
          if (piece.type === 'audit') (file.audit ??= this.auditLogOf(path)).add(piece.entry);
          else file.add(piece);
        }
        if (pieces.length === 0 && firstLine) noteUnread(firstLine);
      },
      log: () => this.logPaths.add(path),
      prose(_, number, isOutput) {
        firstProse ??= number;
        if (isOutput) noteUnread(number);
      },
    }).finally(() => this.keep(file, warn));

    if (firstProse !== undefined && isNamedAsLog(path)) this.logPaths.add(path);
    if (file.isEmpty && !this.logPaths.has(path)) {
      if (isNamed || (isExpected && firstProse !== undefined))
        warn(`:${firstProse ?? 1}: not Kubernetes objects, kubectl output or a log`);
    } else if (unread.places > 0 && !isNamedAsLog(path) && (isNamed || path.endsWith('.md'))) {
      const more = unread.places > 1 ? `, as in ${counted(unread.places - 1, 'more place')}` : '';
      warn(`:${unread.first}: the text here was not understood, and was left out${more}`);
    }
  }

  cutShort(path: string): void {
    for (const file of this.files) file.isInCutArchive ||= `${file.path}/`.startsWith(`${path}/`);
  }

  end(): void {
    const files = new Map(this.files.map((file) => [file.path, file]));
    for (const [path, patches] of this.recordings) {
      const file = files.get(recordedFileOf(path) ?? '');
      const line = file ? replayRecording(file, patches) : 1;
      if (line) this.warn(`${path}:${line}: this change does not fit, so the rest were left out`);
    }
    this.recordings.clear();
    // A tool's bundle holds many files that are none of our business. Loose files were chosen.
    if (this.files.some(({ path }) => isInObjectTree(path))) return;
    for (const doubt of this.doubts) this.warn(doubt);
  }

  private auditLogOf(path: string): AuditLog {
    const folder = clusterFolderOf(path)?.path;
    const log = this.auditLogs.get(folder) ?? new AuditLog();
    this.auditLogs.set(folder, log);
    return log;
  }

  private async readExport(path: string, content: Peeked): Promise<void> {
    // Loaded late, as its schemas would slow the start of every scan.
    const { ExportReader } = await import('./export-reader');
    const reader = new ExportReader(path, this.warn);
    try {
      await readLines(content, (line) => reader.push(line));
    } finally {
      reader.end();
      for (const source of reader.sources)
        if (source.resources.size > 0) this.exported.push(source);
    }
  }

  private keep(file: FileContents, warn: (text: string) => void): void {
    const { objects, pieces } = file;
    const problems = file.ofType('problem');
    for (const { line, text } of problems.slice(0, MOST_PROBLEMS_A_FILE)) {
      warn(`:${line}: ${redactText(text)}`);
    }
    const more = problems.length - MOST_PROBLEMS_A_FILE;
    if (more > 0) warn(`: and ${more} more like these`);
    if (objects.length + pieces.length > problems.length || file.audit) this.files.push(file);
  }
}
