import { defineConfig } from 'vitest/config';

const NOT_SOURCE = ['node_modules', '.next', 'dist', '.tools'];
const ON_REAL_SERVERS = '**/*.integration.test.ts';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    // Tests on real servers mostly wait, so more of them run at once than there are cores in CI.
    maxWorkers: 3,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.{ts,tsx}'],
          exclude: [...NOT_SOURCE, ON_REAL_SERVERS],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          include: [ON_REAL_SERVERS],
          exclude: NOT_SOURCE,
          testTimeout: 180_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
