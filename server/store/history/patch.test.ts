import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyStoredPatch, createPatch, storedPatch } from './patch';

const key = fc.constantFrom('a', 'b', '0', 'length', '__proto__', 'constructor');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, 0, 1, '', 'x'),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

test('a stored patch rebuilds any value exactly, with the order of its keys', () => {
  const rebuilds = fc.property(json, json, (from, to) => {
    fc.pre(createPatch(from, to) !== undefined);
    const before = JSON.stringify(from);
    const rebuilt = applyStoredPatch(from, storedPatch(from, to));
    expect(JSON.stringify(rebuilt)).toBe(JSON.stringify(to));
    expect(JSON.stringify(from)).toBe(before);
  });
  fc.assert(rebuilds, { seed: 1, numRuns: 3000 });
});

test('a patch holds only what changed', () => {
  const patch = createPatch(
    { big: 'x'.repeat(999), list: [1, 2] },
    { big: 'x'.repeat(999), list: [1, 3] },
  );
  expect(patch).toEqual({ set: [['list', { set: [['1', [3]]] }]] });
});

const lines = Array.from({ length: 30_000 }, (_, n) => `setting${n}: a value of some length`);

test.each([
  ['one line of a long text', (list) => list.join('\n'), lines.with(15_000, 'edited')],
  ['two lines far apart', (list) => list.join('\n'), lines.with(5, 'one').with(29_000, 'two')],
  ['an item at the head of a long list', (list) => list, ['first', ...lines]],
])('editing %s stores little more than the edit', (_, valueOf, edited) => {
  const [from, to] = [{ values: valueOf(lines) }, { values: valueOf(edited) }];
  const stored = storedPatch(from, to);
  expect(stored.length).toBeLessThan(300);
  expect(applyStoredPatch(from, stored)).toEqual(to);
});

test('a text delta rebuilds any text exactly', () => {
  const text = fc.array(fc.constantFrom('a', ',', '\n', '\\', 'n', '"', '😀', '😁', '\ud800'));
  const long = fc.tuple(text, text).map(([a, b]) => a.join('') + 'x,'.repeat(1100) + b.join(''));
  const rebuilds = fc.property(long, long, (from, to) => {
    expect(applyStoredPatch([from], storedPatch([from], [to]).toWellFormed())).toEqual([to]);
  });
  fc.assert(rebuilds, { seed: 2, numRuns: 200 });
});
