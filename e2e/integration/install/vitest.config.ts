import path from 'node:path';
import { defineConfig } from 'vitest/config';

const TWENTY_MINUTES = 20 * 60_000;

/** Installs the last commit from the registry's packages, which is too slow for `npm test`. */
export default defineConfig({
  resolve: { alias: { '@': path.resolve(import.meta.dirname, '../../..') } },
  test: {
    include: ['e2e/integration/install/*.check.ts'],
    testTimeout: TWENTY_MINUTES,
    hookTimeout: TWENTY_MINUTES,
  },
});
