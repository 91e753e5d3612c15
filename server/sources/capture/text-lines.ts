import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '@/lib/capture/limits';
import { LineSplitter } from '@/server/common/lines';
import type { Chunks } from './stored-files';

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
const HEAD_BYTES = 512;
// eslint-disable-next-line no-control-regex
const CONTROL = /[\0-\x06\x0e-\x19]/g;
/** Outputs that were joined with `>>` leave these in the middle of a file. */
const INVISIBLE = /[\uFEFF\0]|\uFFFD\uFFFD(?=.\0)/g;

const decoderFor = (head: Buffer): TextDecoder =>
  new TextDecoder(BYTE_ORDER_MARKS[head.toString('hex', 0, 2)]);

export interface Peeked {
  /** The first bytes, which tell a format. */
  head: Buffer;
  /** All of the bytes, the first included. */
  chunks: Chunks;
}

export async function peek(source: Generator<Buffer> | AsyncGenerator<Buffer>): Promise<Peeked> {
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

/** The start of a file as text. Undefined for a file that is not text. */
export function textOf(head: Buffer): string | undefined {
  const text = decoderFor(head).decode(head);
  const sample = text.slice(0, HEAD_BYTES);
  return (sample.match(CONTROL)?.length ?? 0) > sample.length / 50 ? undefined : text;
}

/** Gives a file's lines as they were before someone saved them. */
export async function readLines(
  { head, chunks }: Peeked,
  take: (line: string, wasCut: boolean) => void,
  longest: number = LIMITS.document,
): Promise<void> {
  const decoder = decoderFor(head);
  const splitter = new LineSplitter(longest, (raw, wasCut) => {
    // Browsers and chats keep the spacing of text by turning it into no-break spaces.
    const visible = raw.replace(INVISIBLE, '').replaceAll('\u00A0', ' ');
    const line = visible.includes('\x1b') ? stripVTControlCharacters(visible) : visible;
    if (!line.includes('\r')) return take(line, wasCut);
    for (const part of line.replace(/\r$/, '').split('\r')) take(part, wasCut);
  });
  for await (const chunk of chunks)
    splitter.push(Buffer.from(decoder.decode(chunk, { stream: true })));
  splitter.end();
}
