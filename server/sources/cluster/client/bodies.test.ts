import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseObject, readLines, readObject, TooLargeError } from './bodies';

async function linesOf(chunks, longest, lines = []) {
  await readLines(Readable.from(chunks), longest, (line, wasCut) => lines.push([line, wasCut]));
  return lines;
}

it('reads the same lines however the bytes are split', () => {
  const line = fc.string({ unit: 'grapheme' });
  const property = fc.asyncProperty(
    fc.array(line),
    fc.integer({ min: 1, max: 9 }),
    async (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const chunks = [];
      for (let start = 0; start < bytes.length; start += size)
        chunks.push(bytes.subarray(start, start + size));
      expect(await linesOf(chunks, 10_000)).toEqual(lines.map((text) => [text, false]));
    },
  );
  return fc.assert(property, { seed: 1 });
});

it('cuts long lines, and keeps a last line with no end', async () => {
  const chunks = ['abc', 'def\nabcd', '\nz'].map((text) => Buffer.from(text));
  expect(await linesOf(chunks, 4)).toEqual([
    ['abcd', true],
    ['abcd', false],
    ['z', false],
  ]);
});

it('holds back a line that broke off', async () => {
  async function* broken() {
    yield Buffer.from('whole\nhal');
    throw new Error('lost');
  }
  const lines = [];
  await expect(readLines(broken(), 99, (line) => lines.push(line))).rejects.toThrow('lost');
  expect(lines).toEqual(['whole']);
});

it('measures a compressed answer by what it unpacks to', async () => {
  const packed = gzipSync(JSON.stringify({ text: 'x'.repeat(100_000) }));
  const read = (largest) =>
    readObject({ headers: { 'content-encoding': 'gzip' }, body: Readable.from([packed]) }, largest);
  await expect(read(200_000)).resolves.toHaveProperty('text');
  await expect(read(50_000)).rejects.toThrow(TooLargeError);
});

it('does not quote what it cannot parse', () => {
  expect(() => parseObject('{"password": hunter2}')).toThrow(/^the answer is not a JSON object$/);
});
