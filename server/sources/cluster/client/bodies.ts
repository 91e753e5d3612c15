import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isObject } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { LineSplitter } from '@/server/common/lines';
import type { WireResponse } from './connection';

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
  const lines = new LineSplitter(longest, onLine);
  for await (const chunk of body) lines.push(chunk);
  lines.end();
}
