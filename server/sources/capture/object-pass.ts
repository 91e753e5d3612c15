import { parseStamp } from '@/lib/capture/capture-time';
import { FileContents } from '@/lib/capture/file-contents';
import { isNamedAsLog, isTimestampFile, localTimeOf, logPlaceOf } from '@/lib/capture/layout';
import { MIB } from '@/lib/capture/limits';
import { TextSplitter } from '@/lib/capture/text-splitter';
import type { Time } from '@/lib/model/time';
import { redactText } from '@/lib/redaction/redact-text';
import type { ExportedSource } from '@/server/export/export-reader';
import { checkMemory } from './memory';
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
    // A bundle holds many files that are none of our business, so only some deserve a warning.
    const isExpected = isNamed || STRUCTURED_NAME.test(path) || ARCHIVE_NAME.test(path);
    const start = textOf(content.head);
    if (start === undefined && isExpected)
      this.warn(`${path}: is not text in UTF-8 or UTF-16, or an archive that can be read`);
    if (start === '' && isNamed) this.warn(`${path}: is empty`);
    if (!start) return;
    if (EXPORT_HEADER.test(start)) return this.readExport(path, content);

    const file = new FileContents(path);
    if (isTimestampFile(path)) {
      this.files.push(file);
      return readLines(content, (line) => file.noteTime(parseStamp(line)));
    }
    let firstProse: number | undefined;
    const splitter = new TextSplitter({
      section(read, size) {
        if (size > MIB) checkMemory(size * PARSING_GROWTH);
        for (const piece of read()) file.add(piece);
      },
      log: () => this.logPaths.add(path),
      prose: (_, number) => (firstProse ??= number),
    });
    try {
      await readLines(content, (line) => splitter.push(line));
      splitter.end();
    } finally {
      this.keep(file);
    }
    if (firstProse !== undefined && isNamedAsLog(path)) this.logPaths.add(path);
    if (file.objects.length + file.pieces.length > 0 || this.logPaths.has(path)) return;
    if (isNamed || (isExpected && firstProse !== undefined)) {
      this.warn(`${path}:${firstProse ?? 1}: not Kubernetes objects, kubectl output or a log`);
    }
  }

  private async readExport(path: string, content: Peeked): Promise<void> {
    // Loaded late, as its schemas would slow the start of every scan.
    const { ExportReader } = await import('@/server/export/export-reader');
    const reader = new ExportReader(path, this.warn);
    try {
      await readLines(content, (line) => reader.push(line));
    } finally {
      reader.end();
      for (const source of reader.sources)
        if (source.resources.size > 0) this.exported.push(source);
    }
  }

  private keep(file: FileContents): void {
    const { path, objects, pieces } = file;
    const problems = file.ofType('problem');
    for (const { line, text } of problems.slice(0, MOST_PROBLEMS_A_FILE)) {
      this.warn(`${path}:${line}: ${redactText(text)}`);
    }
    const more = problems.length - MOST_PROBLEMS_A_FILE;
    if (more > 0) this.warn(`${path}: and ${more} more like these`);
    if (objects.length + pieces.length > problems.length) this.files.push(file);
  }
}
