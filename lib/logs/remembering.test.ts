import { expect, it } from 'vitest';
import { remembering } from './remembering';

it('stays right past its size, and learns new texts after a flood of unique ones', () => {
  let worked = 0;
  const upper = remembering((text) => {
    worked++;
    return text.toUpperCase();
  });
  const flood = Array.from({ length: 10_000 }, (_, index) => `line ${index}`);
  expect(flood.map(upper)).toEqual(flood.map((text) => text.toUpperCase()));

  for (let round = 0; round < 100_000; round++) upper('repeated');
  worked = 0;
  expect([upper('repeated'), worked]).toEqual(['REPEATED', 0]);
});
