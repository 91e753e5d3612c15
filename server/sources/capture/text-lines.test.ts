import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readLines, textOf } from './text-lines';

async function decode(bytes, chunkSize = bytes.length, longest = undefined) {
  const [chunks, lines] = [[], []];
  for (let at = 0; at < bytes.length; at += chunkSize)
    chunks.push(bytes.subarray(at, at + chunkSize));
  await readLines({ head: bytes, chunks }, (line) => lines.push(line), longest);
  return lines;
}

const SAVED = {
  plain: (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'CR CR LF': (text) => Buffer.from(text.replaceAll('\n', '\r\r\n')),
  'a BOM on every line': (text) => Buffer.from(text.replace(/^(?=.)/gm, '\uFEFF')),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  coloured: (text) => Buffer.from(text.replace(/[a-z]+/g, '\x1b[1;32m$&\x1b[0m')),
  'no-break spaces': (text) => Buffer.from(text.replaceAll(' ', '\u00A0')),
};

it.each(Object.keys(SAVED))('gives the same lines for %s, wherever chunks end', async (form) => {
  const line = fc.string({ unit: fc.constantFrom('a', 'z', ' ', ':', 'é', '界', '🙂') });
  const property = fc.asyncProperty(
    fc.array(line),
    fc.integer({ min: 1, max: 40 }),
    async (rest, size) => {
      const lines = ['kind: Widget'.repeat(20), ...rest, 'end'];
      expect(await decode(SAVED[form](`${lines.join('\n')}\n`), size)).toEqual(lines);
    },
  );
  await fc.assert(property, { seed: 3 });
});

it('reads what PowerShell appended to a UTF-8 file', async () => {
  const text = '\uFEFFkind: Widget\n';
  const bytes = Buffer.concat([Buffer.from(text), Buffer.from(text, 'utf16le')]);
  expect((await decode(bytes)).filter(Boolean)).toEqual(['kind: Widget', 'kind: Widget']);
});

it('takes no picture for text', () => {
  expect(textOf(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toBeUndefined();
});

it('cuts an endless line short, and goes on', async () => {
  expect(await decode(Buffer.from('endless\nnext\n'), 2, 4)).toEqual(['endl', 'next']);
});
