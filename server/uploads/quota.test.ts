import { expect, it } from 'vitest';
import { isWithinAllowance } from './quota';

const uploads = [
  { owner: 'ada', bytes: 1000 },
  { owner: 'ben', bytes: 50 },
  { owner: null, bytes: 1 },
];
const store = { sources: async () => [{}, ...uploads.map((upload) => ({ upload }))] };

it.each([
  ['ada', false],
  ['ben', true],
  [null, false],
])('tells whether %s may still upload once the quota is full', async (owner, may) => {
  expect(await isWithinAllowance(store, owner, 1000)).toBe(may);
});
