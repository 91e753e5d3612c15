import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeView, encodeView, filterOf, isFiltered } from './browse-view';

test('any text survives the URL', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  const views = fc.record({ q: text, labels: text, namespace: text }, { requiredKeys: [] });
  fc.assert(
    fc.property(views, (view) => void expect(decodeView(encodeView(view))).toEqual(view)),
    { seed: 1 },
  );
});

test('a view has one spelling, with nothing in it that is unset', () => {
  expect(encodeView({ sort: 'name', reverse: false, q: '', kind: 'Shovel' })).toBe(
    '?kind=Shovel&sort=name',
  );
  expect(encodeView({})).toBe('');
});

test('the core group is kept, although its name is empty', () => {
  expect(decodeView(encodeView({ group: '', kind: 'Namespace' }))).toEqual({
    group: '',
    kind: 'Namespace',
  });
});

test('what makes no sense is left out, and the rest is kept', () => {
  const query = 'state=broken&rule=x&sort=constructor&from=yesterday&last=0h&limit=-1&utm=1&kind=A';
  expect(decodeView(query)).toEqual({ kind: 'A' });
});

test('times and limits become ones that the API takes', () => {
  expect(decodeView('from=2025-03-04T12:00:00%2B02:00&limit=5000')).toEqual({
    from: '2025-03-04T10:00:00Z',
    limit: 1000,
  });
});

test('sorting and open rows are no filters', () => {
  expect(filterOf({ state: 'failed', sort: 'name', open: 'a' })).toEqual({ state: 'failed' });
  expect(isFiltered({ sort: 'name' })).toBe(false);
});
