import { open, stat } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';

const CHUNK_BYTES = 256 * 1024;
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
const MAX_LINE_LENGTH = 64 * 1024;
const LANDMARK_BYTES = 256;

/** Reads the lines of a growing file, as `tail -F` does: on through truncation and rotation. */
export class FileFollower {
  /** Lines that were cut short. */
  dropped = 0;
  private handle: FileHandle | undefined;
  private position = 0;
  /** The bytes before `position`. If they change, the file was truncated and has grown again. */
  private landmark: Buffer = Buffer.alloc(0);
  private decoder = new StringDecoder();
  private unfinished = '';
  private isMidLine = false;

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
      return this.split(this.decoder.write(fresh));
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
    this.position = Math.max(0, (await this.handle.stat()).size - MAX_BACKLOG_BYTES);
    this.isMidLine = this.position > 0;
    return this.handle;
  }

  private rewind(): string[] {
    const last = this.unfinished === '' ? [] : this.split('\n');
    this.position = 0;
    this.landmark = Buffer.alloc(0);
    this.decoder = new StringDecoder();
    this.isMidLine = false;
    return last;
  }

  private split(text: string): string[] {
    const lines = (this.unfinished + text).split(/\r?\n/);
    this.unfinished = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH + 1);
    if (this.isMidLine && lines.shift() !== undefined) this.isMidLine = false;
    this.dropped += lines.filter((line) => line.length > MAX_LINE_LENGTH).length;
    return lines.map((line) => line.slice(0, MAX_LINE_LENGTH));
  }
}
