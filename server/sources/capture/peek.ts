import type { Chunks } from './capture-file';

const HEAD_BYTES = 512;

/** The first bytes, which tell a format or an encoding, and all the chunks with those put back. */
export async function peek(
  source: Generator<Buffer> | AsyncGenerator<Buffer>,
): Promise<{ head: Buffer; chunks: Chunks }> {
  let head: Buffer = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await source.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield head;
    yield* source;
  }
  return { head, chunks: chunks() };
}
