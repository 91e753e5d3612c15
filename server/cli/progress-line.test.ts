import { expect, it } from 'vitest';
import { ProgressLine } from './progress-line';

it.each([
  [true, ['\r\x1b[Kslow', '\r\x1b[K']],
  [false, []],
])('shows slow work and then erases it, if isTTY is %s', (isTTY, expected) => {
  const written = [];
  let now = 0;
  const line = new ProgressLine(
    { isTTY, columns: 80, write: (text) => written.push(text) },
    () => now,
  );
  line.show('quick');
  now = 1000;
  line.show('slow');
  line.show('too soon after');
  line.clear();
  expect(written).toEqual(expected);
});
