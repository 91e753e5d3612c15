import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LIMITS } from './limits';
import { LineDecoder, detectEncoding } from './line-decoder';

function decode(bytes, chunkSize = bytes.length) {
  const decoder = new LineDecoder(detectEncoding(bytes));
  const lines = [];
  for (let at = 0; at < bytes.length; at += chunkSize)
    lines.push(...decoder.push(bytes.subarray(at, at + chunkSize)));
  return [...lines, ...decoder.end()];
}

const SAVED = {
  plain: (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'CR CR LF': (text) => Buffer.from(text.replaceAll('\n', '\r\r\n')),
  'a BOM on every line': (text) => Buffer.from(text.replace(/^(?=.)/gm, '\uFEFF')),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16 with no BOM': (text) => Buffer.from(text, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  coloured: (text) => Buffer.from(text.replace(/[a-z]+/g, '\x1b[1;32m$&\x1b[0m')),
  'no-break spaces': (text) => Buffer.from(text.replaceAll(' ', '\u00A0')),
};

it.each(Object.keys(SAVED))('gives the same lines for %s, wherever chunks end', (form) => {
  const line = fc.string({ unit: fc.constantFrom('a', 'z', ' ', ':', 'é', '界', '🙂') });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (rest, size) => {
    const lines = ['kind: Widget'.repeat(20), ...rest, 'end'];
    expect(decode(SAVED[form](`${lines.join('\n')}\n`), size)).toEqual(lines);
  });
  fc.assert(property, { seed: 3 });
});

it.each([
  ['utf8', 'utf16le'],
  ['utf16le', 'utf8'],
])('reads a %s file to which %s was appended', (first, second) => {
  const lines = Array(100).fill('kind: Widget');
  const text = `\uFEFF${lines.join('\n')}\n`;
  expect(decode(Buffer.concat([Buffer.from(text, first), Buffer.from(text, second)]))).toEqual([
    ...lines,
    ...lines,
  ]);
});

it('takes no picture for text', () => {
  expect(detectEncoding(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'))).toBeUndefined();
});

it('cuts an endless line short, counts it, and goes on', () => {
  const decoder = new LineDecoder('utf-8');
  for (let count = 0; count < 3; count++) decoder.push(Buffer.alloc(LIMITS.line, 'x'));
  const lines = decoder.push(Buffer.from('\nnext\n'));
  expect(lines.map((line) => line.length)).toEqual([LIMITS.line, 4]);
  expect(decoder.shortened).toBe(1);
});
