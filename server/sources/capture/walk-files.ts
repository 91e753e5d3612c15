import { setImmediate as nextTurn } from 'node:timers/promises';
import { isIgnored } from '@/lib/capture/layout';
import { LIMITS, MIB } from '@/lib/capture/limits';
import { UserError } from '@/server/common/user-error';
import { checkMemory } from './memory';
import { causeOf, chunksOf } from './stored-files';
import type { CaptureFile, Chunks, StoredFile } from './stored-files';
import { peek } from './text-lines';
import type { Peeked } from './text-lines';

export interface FileVisitor {
  /** False for a file that need not be opened. */
  wants(path: string): boolean;
  /** `isNamed` where the user named this very file, rather than a folder or archive that holds it. */
  visit(path: string, content: Peeked, isNamed: boolean): Promise<void>;
  warn(text: string): void;
  /** A file, or an archive of them, ended before it should. */
  cutShort?(path: string): void;
  progress(bytes: number, file: string): void;
}

const BYTES_A_TURN = MIB;

const SIGNATURES = [
  { format: 'gzip', offset: 0, bytes: '\x1f\x8b' },
  { format: 'zip', offset: 0, bytes: 'PK\x03\x04' },
  { format: 'tar', offset: 257, bytes: 'ustar\x00' },
  { format: 'tar', offset: 257, bytes: 'ustar  \x00' },
  { format: 'xz', offset: 0, bytes: '\xfd7zXZ' },
  { format: 'zstd', offset: 0, bytes: '\x28\xb5\x2f\xfd' },
  { format: 'bzip2', offset: 4, bytes: '1AY&SY' },
  { format: '7z', offset: 0, bytes: '7z\xbc\xaf' },
  { format: 'rar', offset: 0, bytes: 'Rar!\x1a' },
] as const;

/** Visits every file once, going into archives as it meets them, and holding the limits on them. */
export class FileWalk {
  private files = 0;
  private bytesRead = 0;
  private allowance = LIMITS.freeExpansion;
  private sinceTurn = 0;

  constructor(private readonly visitor: FileVisitor) {}

  async over(files: StoredFile[]): Promise<void> {
    for (const stored of files) {
      const { path, content, size } = stored;
      const before = this.bytesRead;
      this.allowance += size * LIMITS.expansion;
      const location = typeof content === 'string' ? content : undefined;
      await this.enter(
        { path, location, chunks: this.counted(chunksOf(content), path) },
        stored,
        0,
      );
      this.bytesRead = before + size;
    }
  }

  private async enter(file: CaptureFile, stored: StoredFile, depth: number): Promise<void> {
    if (++this.files > LIMITS.files) {
      throw new UserError(`${stored.path} has more than the limit of ${LIMITS.files} files`);
    }
    const isNamed = stored.named && file.path === stored.path;
    if ((!isNamed && isIgnored(file.path)) || !this.visitor.wants(file.path)) return;
    const source = this.metered(file.chunks, stored);
    try {
      const { head, chunks } = await peek(source);
      const format = formatOf(head);
      if (format) await this.unpack({ ...file, chunks }, format, stored, depth);
      else await this.visitor.visit(file.path, { head, chunks }, isNamed);
    } catch (error) {
      if (error instanceof UserError || error instanceof TypeError) throw error;
      this.visitor.warn(`${file.path}: cannot be read to its end: ${causeOf(error)}`);
      this.visitor.cutShort?.(file.path);
    } finally {
      await source.return(undefined);
    }
  }

  private async unpack(
    file: CaptureFile,
    format: string,
    stored: StoredFile,
    depth: number,
  ): Promise<void> {
    if (format !== 'gzip' && format !== 'tar' && format !== 'zip') {
      this.visitor.warn(`${file.path}: ${format} archives are not read; unpack it first`);
    } else if (depth >= LIMITS.archiveDepth) {
      this.visitor.warn(
        `${file.path}: archives nest past the limit of ${LIMITS.archiveDepth} levels`,
      );
    } else {
      const { UNPACKERS } = await import('./archives');
      for await (const inner of UNPACKERS[format](file)) await this.enter(inner, stored, depth + 1);
    }
  }

  private *counted(chunks: Iterable<Buffer>, path: string): Generator<Buffer> {
    for (const chunk of chunks) {
      this.bytesRead += chunk.length;
      this.visitor.progress(this.bytesRead, path);
      yield chunk;
    }
  }

  private async *metered(chunks: Chunks, stored: StoredFile): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.allowance -= chunk.length;
      if (this.allowance < 0) {
        throw new UserError(
          `${stored.path} unpacks to more than the limit of ${LIMITS.expansion} times its size`,
        );
      }
      // Files are read synchronously, and a server must go on answering meanwhile.
      this.sinceTurn += chunk.length;
      if (this.sinceTurn > BYTES_A_TURN) {
        checkMemory();
        this.sinceTurn = await nextTurn(0);
      }
      yield chunk;
    }
  }
}

function formatOf(head: Buffer): string | undefined {
  const has = (offset: number, bytes: string): boolean =>
    head.toString('latin1', offset, offset + bytes.length) === bytes;
  return SIGNATURES.find(({ offset, bytes }) => has(offset, bytes))?.format;
}
