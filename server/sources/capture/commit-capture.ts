import type { Batch } from '@/server/engine/batch';
import type { SourceWriter } from '@/server/store/store';

const RESOURCES_A_COMMIT = 250;

/** Commits in slices, so that a collector can write between them. Only the last says "ready". */
export async function commitCapture(writer: SourceWriter, batches: Batch[]): Promise<void> {
  for (const batch of batches) {
    const { at, resources } = batch;
    const status = { ...batch.status, ready: false };
    for (let start = 0; start < resources.length; start += RESOURCES_A_COMMIT) {
      const slice = resources.slice(start, start + RESOURCES_A_COMMIT);
      const nothingElse = { kinds: [], controllers: [], gaps: [], claims: [] };
      await writer.commit({ at, status, resources: slice, ...nothingElse });
    }
    await writer.commit({ ...batch, resources: [] });
  }
}
