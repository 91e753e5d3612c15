import { expect, test } from 'vitest';
import { LiveEngine } from '../testing/live-engine';
import { anvil, logged, ready, withPermission } from '../testing/observations';

test('an error every 30 seconds outlasts 60,000 other lines', () => {
  const ages = Array.from({ length: 60 }, (_, index) => 30 - index / 2);
  const live = new LiveEngine()
    .start(...withPermission([anvil({ status: ready() })]))
    .see(logged('error', 'no heat', ages), logged('info', 'Looking', Array(60_000).fill(0.5)));
  expect(live.verdict().findings).toMatchObject([
    { rule: 'error-logs', evidence: [{}, { text: 'no heat', count: 60 }] },
  ]);
});
