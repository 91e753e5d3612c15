import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { MIB } from '@/lib/capture/limits';
import { formatBytes } from '@/lib/text/bytes';
import { UserError } from '@/server/common/user-error';

/** V8 counts this much for new objects in its limit, and what we keep cannot stay there. */
const YOUNG_GENERATION = 48 * MIB;
/** Fuller than this, V8 spends its time collecting garbage, and soon gives up. */
const FULLEST = 0.8;
/** Left to itself, V8 lets a heap grow to four times what is in use before it collects again. */
const LARGE_HEAP = { from: 96 * MIB, flag: '--heap-growing-percent=15' };

export class OutOfMemory extends UserError {}

/** Refuses in words, shortly before V8 would end the process. `needed` is about to be allocated. */
export function checkMemory(needed = 0): void {
  const limit = getHeapStatistics().heap_size_limit - YOUNG_GENERATION;
  const old = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('new_'));
  const used = old.reduce((bytes, space) => bytes + space.space_used_size, 0);
  if (used > LARGE_HEAP.from) setFlagsFromString(LARGE_HEAP.flag);
  if (used + needed < limit * FULLEST) return;
  throw new OutOfMemory(
    `the capture needs more than the ${formatBytes(limit)} of memory that Node.js may use here. ` +
      `Give a part of it, or allow more with NODE_OPTIONS=--max-old-space-size=${Math.round((2 * limit) / MIB)}`,
  );
}
