import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HeldObject } from './held-object';
import { historiesOf } from './histories';

const copy = (metadata, rest = {}) =>
  new HeldObject({
    object: { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a', ...metadata } },
    ...rest,
  });
const versions = (copies) =>
  historiesOf(copies)
    .flat()
    .map(({ revisions }) => revisions.map(({ resourceVersion }) => resourceVersion));

it('gives each version once, oldest first, in whatever order copies come', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 120 }), { minLength: 1 }),
    (found) => {
      const pieces = found.map((version) => copy({ uid: 'u', resourceVersion: String(version) }));
      expect(versions(pieces)).toEqual([[...new Set(found)].sort((a, b) => a - b).map(String)]);
    },
  );
  fc.assert(property, { seed: 5 });
});

it('keeps the lives of a name apart, oldest first', () => {
  const second = copy({
    uid: 'v',
    resourceVersion: '9',
    creationTimestamp: '2025-01-02T00:00:00Z',
  });
  const first = copy({ uid: 'u', resourceVersion: '3', creationTimestamp: '2025-01-01T00:00:00Z' });
  expect(versions([second, first])).toEqual([['3'], ['9']]);
});

it('prefers what the API server gave to a manifest or a description of it', () => {
  const served = copy({ uid: 'u', resourceVersion: '3' });
  const described = copy({ uid: 'u', resourceVersion: '3', lossy: true }, { described: true });
  expect(historiesOf([served, described, copy({})])).toMatchObject([[{ revisions: [served] }]]);
});
