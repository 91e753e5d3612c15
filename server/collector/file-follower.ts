import { open, stat } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { likelyOutcome, LineSplitter } from '@/server/common/lines';

const CHUNK_BYTES = 256 * 1024;
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
const MAX_LINE_BYTES = 64 * 1024;
const LANDMARK_BYTES = 256;

/** Reads the lines of a growing file, as `tail -F` does: on through truncation and rotation. */
export class FileFollower {
  /** Lines that were left out or cut short. */
  dropped = 0;
  whyDropped?: string;
  private handle: FileHandle | undefined;
  private position = 0;
  /** The bytes before `position`. If they change, the file was truncated and has grown again. */
  private landmark: Buffer = Buffer.alloc(0);
  /** Before this position, only errors, warnings and successes are passed on. */
  private recentFrom = 0;
  private readonly lines: string[] = [];
  private readonly splitter = new LineSplitter(MAX_LINE_BYTES, (...line) => this.take(...line));

  constructor(private readonly file: string) {}

  /** The next whole lines, or undefined when there is nothing more for now. */
  async read(): Promise<string[] | undefined> {
    const handle = this.handle ?? (await this.open());
    const start = this.position - this.landmark.length;
    const { buffer, bytesRead } = await handle.read(
      Buffer.allocUnsafe(CHUNK_BYTES),
      0,
      CHUNK_BYTES,
      start,
    );
    const bytes = buffer.subarray(0, bytesRead);
    if (!bytes.subarray(0, this.landmark.length).equals(this.landmark)) return this.rewind();

    const fresh = bytes.subarray(this.landmark.length);
    if (fresh.length > 0) {
      this.position += fresh.length;
      this.landmark = Buffer.from(bytes.subarray(-LANDMARK_BYTES));
      this.splitter.push(fresh);
      return this.lines.splice(0);
    }
    // Only at the end of the old file, so that its last lines are not lost.
    const [named, held] = await Promise.all([stat(this.file), handle.stat()]);
    if (named.ino === held.ino) return undefined;
    await this.close();
    return this.rewind();
  }

  async close(): Promise<void> {
    await this.handle?.close();
    this.handle = undefined;
  }

  private async open(): Promise<FileHandle> {
    this.handle = await open(this.file);
    this.recentFrom = (await this.handle.stat()).size - MAX_BACKLOG_BYTES;
    return this.handle;
  }

  private rewind(): string[] {
    this.splitter.end();
    this.position = this.recentFrom = 0;
    this.landmark = Buffer.alloc(0);
    return this.lines.splice(0);
  }

  private take(line: string, wasCut: boolean): void {
    if (this.position < this.recentFrom && !likelyOutcome(line)) {
      return this.drop(
        "only errors, warnings and successes were read before the file's last 16 MiB",
      );
    }
    if (wasCut) this.drop('a very long line was cut short');
    this.lines.push(line);
  }

  private drop(why: string): void {
    this.dropped += 1;
    this.whyDropped = why;
  }
}
