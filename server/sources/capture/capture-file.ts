/** A folder or file on disk, or bytes from elsewhere with a name to call them by. */
export type CaptureInput =
  | { path: string }
  | { name: string; bytes: Buffer }
  | { name: string; stream: AsyncIterable<Uint8Array> };

export interface CaptureProgress {
  /** A capture is read twice: for its objects, then for its logs. */
  pass: 'objects' | 'logs';
  /** Of the inputs as they are stored, so before unpacking. */
  bytes: number;
  totalBytes: number;
  file: string;
}

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

export interface CaptureFile {
  /** From the input's own name down, through any archives. */
  path: string;
  chunks: Chunks;
  /** Where it is on disk, if it is: a zip cannot be read as a stream. */
  location?: string;
}
