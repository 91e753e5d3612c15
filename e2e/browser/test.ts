import { test as base } from '@playwright/test';
import { startCrosscheck } from '../lab/crosscheck-process';
import type { CrosscheckProcess } from '../lab/crosscheck-process';

interface TestFixtures {
  /** Starts `crosscheck` with these arguments, and stops it when the test ends. */
  launch: typeof startCrosscheck;
}

interface WorkerFixtures {
  /** One ready demo for all tests. A test that changes it must undo that, or launch its own. */
  demo: CrosscheckProcess;
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its pattern. */
export const test = base.extend<TestFixtures, WorkerFixtures>({
  async launch({}, use) {
    const launched: CrosscheckProcess[] = [];
    await use(async (args, options) => {
      const crosscheck = await startCrosscheck(args, options);
      launched.push(crosscheck);
      return crosscheck;
    });
    await Promise.all(launched.map((crosscheck) => crosscheck.stop()));
  },
  demo: [
    async ({}, use) => {
      const demo = await startCrosscheck(['--demo']);
      try {
        await demo.ready();
        await use(demo);
      } finally {
        await demo.stop();
      }
    },
    { scope: 'worker', timeout: 180_000 },
  ],
});
