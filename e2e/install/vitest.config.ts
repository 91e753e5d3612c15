import { defineConfig } from 'vitest/config';
import { packageRoot } from '../../server/package-root';

const TWENTY_MINUTES = 20 * 60_000;

/** Installs the last commit from the registry's packages, which is too slow for `npm test`. */
export default defineConfig({
  resolve: { alias: { '@': packageRoot } },
  test: {
    include: ['e2e/install/*.check.ts'],
    testTimeout: TWENTY_MINUTES,
    hookTimeout: TWENTY_MINUTES,
  },
});
