import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { SECOND } from '@/lib/model/time';

/** How far the heap may grow between two collections. A small allowance costs processor time. */
const HEADROOM_BYTES = 120 * 2 ** 20;
const LEAST_PERCENT = 25;
const MOST_PERCENT = 200;

/** Left to itself, V8 lets a heap grow to four times what is in use, however large that is. */
export function restrainHeapGrowth(): void {
  setInterval(() => {
    const percent = Math.round((100 * HEADROOM_BYTES) / getHeapStatistics().used_heap_size);
    const bounded = Math.min(Math.max(percent, LEAST_PERCENT), MOST_PERCENT);
    setFlagsFromString(`--heap-growing-percent=${bounded}`);
  }, SECOND).unref();
}
