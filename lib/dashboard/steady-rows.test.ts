import { expect, test } from 'vitest';
import { keepPlaces } from './steady-rows';

test('rows keep their places and take their latest content, while new ones wait', () => {
  const held = [
    { id: 'a', count: 1 },
    { id: 'b', count: 1 },
    { id: 'c', count: 1 },
  ];
  const latest = [
    { id: 'new', count: 1 },
    { id: 'c', count: 2 },
    { id: 'a', count: 1 },
  ];
  expect(keepPlaces(held, latest)).toEqual({
    rows: [
      { row: { id: 'a', count: 1 }, gone: false },
      { row: { id: 'b', count: 1 }, gone: true },
      { row: { id: 'c', count: 2 }, gone: false },
    ],
    waiting: [{ id: 'new', count: 1 }],
  });
});
