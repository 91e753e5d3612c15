import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch, createPatch } from './patch';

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
    const before = JSON.stringify(from);
    const patch = createPatch(from, to);
    const rebuilt = patch ? applyPatch(from, JSON.parse(JSON.stringify(patch))) : from;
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
