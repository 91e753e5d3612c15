import { EXPORT_FORMAT, EXPORT_VERSION } from '@/lib/export/format';
import type { ExportRecord } from '@/lib/export/format';
import { formatTime } from '@/lib/model/time';
import manifest from '@/package.json';

const CHUNK_LENGTH = 64 * 1024;

/** Reading a capture takes these for damage done by an editor or a chat, and mends them. */
const FRAGILE = /[\u00A0\uFEFF]/g;

function lineOf(record: object): string {
  const escape = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(record).replace(FRAGILE, escape)}\n`;
}

/** The file, in chunks that are made only as fast as they are taken. */
export async function* exportText(records: AsyncIterable<ExportRecord>): AsyncGenerator<Buffer> {
  let text = lineOf({
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    crosscheck: manifest.version,
    exportedAt: formatTime(Date.now()),
  });
  for await (const record of records) {
    text += lineOf(record);
    if (text.length < CHUNK_LENGTH) continue;
    yield Buffer.from(text);
    text = '';
  }
  yield Buffer.from(text);
}
