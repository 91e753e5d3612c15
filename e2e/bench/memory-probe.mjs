// Preloaded into each thread of a soaked process. What survives a collection shows a leak long
// before the resident size does.
import { appendFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const SAMPLE_EVERY = 15_000;

setInterval(() => {
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  const kept = heapUsed + external;
  const sample = isMainThread ? { web: kept, resident: rss } : { collector: kept };
  appendFileSync(process.env.MEMORY_SAMPLES, `${JSON.stringify(sample)}\n`);
}, SAMPLE_EVERY).unref();
