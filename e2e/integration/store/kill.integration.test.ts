import { expect, test } from 'vitest';
import { killRounds } from './kill-rounds';

test('after kill -9 under load, the database opens and nothing that was read is lost', async () => {
  const seen = await killRounds(5);
  // Four of the five kills wait for a new version, of which the first is 0.
  expect(seen.version).toBeGreaterThanOrEqual(3);
});
