import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import type { WireResponse } from './connection';

const NEWLINE = 0x0a;

export function parseObject(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // Its message would quote the text, which may be a Secret.
  }
  throw new Error('the answer is not a JSON object');
}

export class TooLargeError extends Error {}

export async function readObject(
  { headers, body }: WireResponse,
  largest = Infinity,
): Promise<JsonObject> {
  const isCompressed = headers['content-encoding'] === 'gzip';
  // An error in the pipeline is thrown by the loop that reads its end.
  const bytes = isCompressed ? pipeline(body, createGunzip(), () => undefined) : body;
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bytes as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > largest) throw new TooLargeError('the answer is too large');
    chunks.push(chunk);
  }
  return parseObject(Buffer.concat(chunks).toString());
}

/** Calls back for each line, cut to `longest` bytes. What broke off in mid-line is not passed on. */
export async function readLines(
  body: AsyncIterable<Buffer>,
  longest: number,
  onLine: (line: string, wasCut: boolean) => void,
): Promise<void> {
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer): void => {
    if (part.length > 0 && length < longest) parts.push(part.subarray(0, longest - length));
    length += part.length;
  };
  const finish = (): void => {
    onLine(String(parts.length === 1 ? parts[0] : Buffer.concat(parts)), length > longest);
    parts = [];
    length = 0;
  };

  for await (const chunk of body) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      finish();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (length > 0) finish();
}
