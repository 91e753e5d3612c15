import { closeSync, openSync, readSync, readdirSync, statSync } from 'node:fs';
import type { Stats } from 'node:fs';
import path from 'node:path';
import { isIgnored } from '@/lib/capture/layout';
import { LIMITS } from '@/lib/capture/limits';
import { formatBytes } from '@/lib/text/bytes';
import { UserError, messageOf } from '@/server/common/user-error';

/** A folder or file on disk, or bytes from elsewhere with a name to call them by. */
export type CaptureInput =
  | { path: string }
  | { name: string; bytes: Buffer }
  | { name: string; stream: AsyncIterable<Uint8Array> };

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

export interface CaptureFile {
  /** From the input's own name down, through any archives. */
  path: string;
  chunks: Chunks;
  /** Where it is on disk, if it is: a zip cannot be read as a stream. */
  location?: string;
}

/** A file as the user has it, which can be read any number of times. */
export interface StoredFile {
  path: string;
  size: number;
  /** The user named this very file, rather than a folder that holds it. */
  named: boolean;
  content: string | Buffer[];
}

/** Small enough for the text of a chunk to be collected young. */
const CHUNK_BYTES = 64 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
};

export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

export function inputName(input: CaptureInput): string {
  return 'path' in input ? path.basename(path.resolve(input.path)) : input.name;
}

export async function storedFilesOf(
  input: CaptureInput,
  warn: (text: string) => void,
): Promise<StoredFile[]> {
  if ('bytes' in input) return [held(input.name, [input.bytes])];
  if ('stream' in input) return [held(input.name, await hold(input.stream, input.name))];

  const stats = statOf(input.path);
  const parent = path.basename(path.dirname(path.resolve(input.path)));
  const name =
    parent === 'clusters' && stats.isDirectory()
      ? `clusters/${inputName(input)}`
      : inputName(input);
  if (stats.isDirectory()) return filesBelow(input.path, name, warn);
  if (stats.isFile()) return [{ path: name, size: stats.size, named: true, content: input.path }];
  // A pipe, such as a shell's <(kubectl get …), can be read only once.
  return [held(name, await hold(chunksOf(input.path), input.path))];
}

function statOf(file: string): Stats {
  try {
    return statSync(file);
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${causeOf(error)}`);
  }
}

function held(name: string, content: Buffer[]): StoredFile {
  return {
    path: name,
    size: content.reduce((size, chunk) => size + chunk.length, 0),
    named: true,
    content,
  };
}

export async function hold(
  stream: AsyncIterable<Uint8Array> | Chunks,
  name: string,
): Promise<Buffer[]> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LIMITS.heldBytes) {
      const limit = formatBytes(LIMITS.heldBytes);
      throw new UserError(
        `${name} is larger than the ${limit} that can be held in memory; save it as a file of its own`,
      );
    }
    chunks.push(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
  }
  return chunks;
}

/** Links are not followed: they may lead out of the capture, or round in a circle. */
function filesBelow(folder: string, name: string, warn: (text: string) => void): StoredFile[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    return entries.flatMap((entry) => {
      const [file, inner] = [path.join(folder, entry.name), `${name}/${entry.name}`];
      if (entry.isDirectory())
        return isIgnored(`${entry.name}/`) ? [] : filesBelow(file, inner, warn);
      return entry.isFile()
        ? [{ path: inner, size: statSync(file).size, named: false, content: file }]
        : [];
    });
  } catch (error) {
    warn(`${name}: ${causeOf(error)}`);
    return [];
  }
}

export function* chunksOf(content: StoredFile['content']): Generator<Buffer> {
  if (typeof content !== 'string') {
    for (const part of content) {
      for (let start = 0; start < part.length; start += CHUNK_BYTES)
        yield part.subarray(start, start + CHUNK_BYTES);
    }
    return;
  }
  // For the thousands of small files in a bundle, this is several times as fast as a stream.
  const descriptor = openSync(content, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
