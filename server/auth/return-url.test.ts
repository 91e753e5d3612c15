import fc from 'fast-check';
import { expect, it } from 'vitest';
import { returnUrl } from './return-url';

const HOME = 'https://ops.example/crosscheck';

it('keeps a deep link with its query', () => {
  expect(returnUrl('/crosscheck/r/1?from=2', HOME)).toBe(`${HOME}/r/1?from=2`);
  expect(returnUrl('/crosscheck?kind=A', HOME)).toBe(`${HOME}?kind=A`);
  expect(returnUrl('/r/1', 'https://ops.example')).toBe('https://ops.example/r/1');
});

it.each([
  '//other.example/crosscheck',
  '/\\other.example/crosscheck',
  '/crosscheck-other',
  '/crosscheck/../other',
  '/crosscheck/auth/callback',
  'javascript:alert(1)',
  `/crosscheck/${'a'.repeat(3000)}`,
])('goes home in place of %.40s', (next) => {
  expect(returnUrl(next, HOME)).toBe(HOME);
});

it('never leaves the origin', () => {
  const home = 'https://ops.example';
  const piece = fc.constantFrom(home, '/', '\\', '@', '.', ':', '8', '\t', '%2f', '?', 'b.example');
  const next = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const staysHome = (text) => new URL(returnUrl(text, home)).origin === home;
  fc.assert(fc.property(next, staysHome), { seed: 1, numRuns: 2000 });
});
