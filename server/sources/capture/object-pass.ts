import type { FilePieces } from '@/lib/capture/captured-cluster';
import { isNamedAsLog, localTimeOf, logPlaceOf } from '@/lib/capture/layout';
import { LineDecoder, detectEncoding } from '@/lib/capture/line-decoder';
import type { Piece } from '@/lib/capture/piece';
import { TextSplitter } from '@/lib/capture/text-splitter';
import type { Time } from '@/lib/model/time';
import { redactText } from '@/lib/redaction/redact-text';
import type { ExportedSource } from '@/server/export/export-reader';
import type { CaptureFile, Chunks } from './capture-file';
import { readLines } from './read-lines';
import type { StoredFile } from './stored-files';
import type { FileVisitor } from './walk-files';

const STRUCTURED_NAME = /\.(?:ya?ml|json)(?:\.gz)?$/i;
const ARCHIVE_NAME = /\.(?:tar|tgz|tar\.gz|zip)$/i;
/** A tool such as `jq -S` reorders its keys, and a paste puts a fence above it. */
const EXPORT_HEADER = /^\s*\{[^{}\n]*"format"\s*:\s*"crosscheck-export"/m;
const MOST_PROBLEMS_A_FILE = 5;

/** The first reading of a capture. It keeps all but the logs, and notes which files have those. */
export class ObjectPass implements FileVisitor {
  readonly files: FilePieces[] = [];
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

  async visit({ path, chunks }: CaptureFile, head: Buffer, stored: StoredFile): Promise<void> {
    const isNamed = stored.named && stored.path === path;
    // A bundle holds many files that are none of our business, so only some deserve a warning.
    const isExpected = isNamed || STRUCTURED_NAME.test(path) || ARCHIVE_NAME.test(path);
    const encoding = detectEncoding(head);
    if (!encoding || head.length === 0) {
      if (isNamed || (isExpected && !encoding))
        this.warn(
          `${path}: ${encoding ? 'is empty' : 'is not text, or an archive that can be read'}`,
        );
      return;
    }

    if (EXPORT_HEADER.test(new TextDecoder(encoding).decode(head))) {
      return this.readExport(path, chunks, encoding);
    }

    const pieces: Piece[] = [];
    let firstProse: number | undefined;
    const splitter = new TextSplitter({
      section: (read) => read().forEach((piece) => pieces.push(piece)),
      log: () => this.logPaths.add(path),
      prose: (_, number) => (firstProse ??= number),
    });
    try {
      await readLines(chunks, new LineDecoder(encoding), (line) => splitter.push(line));
      splitter.end();
    } finally {
      this.keep(path, pieces);
    }
    if (firstProse !== undefined && isNamedAsLog(path)) this.logPaths.add(path);
    if (pieces.length > 0 || this.logPaths.has(path)) return;
    if (isNamed || (isExpected && firstProse !== undefined)) {
      this.warn(`${path}:${firstProse ?? 1}: not Kubernetes objects, kubectl output or a log`);
    }
  }

  private async readExport(path: string, chunks: Chunks, encoding: string): Promise<void> {
    // Loaded late, as its schemas would slow the start of every scan.
    const { ExportReader } = await import('@/server/export/export-reader');
    const reader = new ExportReader(path, this.warn);
    try {
      await readLines(chunks, new LineDecoder(encoding), (line) => reader.push(line));
    } finally {
      reader.end();
      for (const source of reader.sources)
        if (source.resources.size > 0) this.exported.push(source);
    }
  }

  private keep(path: string, pieces: Piece[]): void {
    const problems = pieces.filter((piece) => piece.type === 'problem');
    for (const { line, text } of problems.slice(0, MOST_PROBLEMS_A_FILE)) {
      this.warn(`${path}:${line}: ${redactText(text)}`);
    }
    const more = problems.length - MOST_PROBLEMS_A_FILE;
    if (more > 0) this.warn(`${path}: and ${more} more like these`);
    if (pieces.length > problems.length) this.files.push({ path, pieces });
  }
}
