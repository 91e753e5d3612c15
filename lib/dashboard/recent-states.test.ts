import { expect, test } from 'vitest';
import { recentStretches } from './recent-states';

const at = (clock) => `2025-03-04T${clock}:00Z`;
const PRESENT = Date.parse(at('11:00'));

test('cuts the states to the last hour', () => {
  const recent = [
    { state: 'progressing', from: at('08:00') },
    { state: 'ready', from: at('09:00') },
    { state: 'failed', from: at('10:45') },
  ];
  expect(recentStretches(recent, undefined, PRESENT)).toEqual([
    { state: 'ready', start: 0, end: 0.75 },
    { state: 'failed', start: 0.75, end: 1 },
  ]);
});

test('ends where the resource was last seen', () => {
  const recent = [{ state: 'ready', from: at('10:15') }];
  expect(recentStretches(recent, at('10:30'), PRESENT)).toEqual([
    { state: 'ready', start: 0.25, end: 0.5 },
  ]);
});
