import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import yauzl from 'yauzl';
import type { CaptureFile, Chunks } from './stored-files';
import { hold } from './stored-files';

type Unpacker = (archive: CaptureFile) => AsyncGenerator<CaptureFile>;

const FILE_TYPE_BITS = 0o170000;
const SYMBOLIC_LINK = 0o120000;

/** An error in `chunks` reaches whoever reads `target`, so the callback has nothing to do. */
function feed(chunks: Chunks, target: NodeJS.WritableStream): void {
  pipeline(Readable.from(chunks, { objectMode: false }), target, () => undefined);
}

/** An entry's name is only ever shown and matched, never opened, so `..` in it is harmless. */
function entryPath(archive: string, name: string): string {
  return `${archive}/${name.replaceAll('\\', '/').replace(/^(?:\.?\/)+/, '')}`;
}

const gzip: Unpacker = async function* ({ path, chunks }) {
  const gunzip = createGunzip({ chunkSize: 64 * 1024 });
  feed(chunks, gunzip);
  try {
    yield { path, chunks: gunzip };
  } finally {
    gunzip.destroy();
  }
};

const tar: Unpacker = async function* ({ path, chunks }) {
  const entries = extract();
  feed(chunks, entries as unknown as NodeJS.WritableStream);
  for await (const entry of entries) {
    // Ending an entry's own iterator would end the archive, so what is left of it is drained.
    const iterator = (entry as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
    const rest = { [Symbol.asyncIterator]: () => ({ next: () => iterator.next() }) };
    if (entry.header.type === 'file')
      yield { path: entryPath(path, entry.header.name), chunks: rest };
    while (!(await iterator.next()).done);
  }
};

const zip: Unpacker = async function* ({ path, chunks, location }) {
  // Names are decoded here, as yauzl would give up the whole archive for one that it dislikes.
  const options = { decodeStrings: false, autoClose: false };
  const archive =
    location !== undefined
      ? await yauzl.openPromise(location, options)
      : await yauzl.fromBufferPromise(Buffer.concat(await hold(chunks, path)), options);
  try {
    for await (const entry of archive.eachEntry()) {
      const name = entry.fileName.toString();
      const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === SYMBOLIC_LINK;
      if (!isLink && !/[/\\]$/.test(name))
        yield { path: entryPath(path, name), chunks: zipEntry(archive, entry) };
    }
  } finally {
    archive.close();
  }
};

async function* zipEntry(archive: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw new Error('it is encrypted');
  yield* (await archive.openReadStreamPromise(entry)) as AsyncIterable<Buffer>;
}

export const UNPACKERS = { gzip, tar, zip };
