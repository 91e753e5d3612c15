import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Batch, SourceStatus } from '@/server/engine/batch';
import { HEARTBEAT_INTERVAL } from '@/server/store/store';
import type { SourceWriter } from '@/server/store/store';
import { messageOf } from '@/server/common/user-error';

export interface CommitListener {
  committed(batch: Batch): void;
  failed(why: string): void;
}

/** Early, so that a busy thread is still in time. */
const HEARTBEAT_AFTER = HEARTBEAT_INTERVAL * 0.8;
const RETRY_AFTER = SECOND;
/** By then the fault may lie in the batch, which only a new start gets rid of. */
const GIVE_UP_AFTER = 5 * MINUTE;

export function hasChanges({ resources, kinds, controllers, gaps, claims }: Batch): boolean {
  return [resources, kinds, controllers, gaps, claims].some((changes) => changes.length > 0);
}

/** Commits the batches that say something or are due as a heartbeat, and retries on failure. */
export class Committer {
  private lastStatus: SourceStatus | undefined;
  private lastAt = -Infinity;

  constructor(
    private readonly writer: Pick<SourceWriter, 'commit'>,
    private readonly listener: CommitListener,
    private readonly signal: AbortSignal,
  ) {}

  untilHeartbeat(): number {
    return this.lastAt + HEARTBEAT_AFTER - performance.now();
  }

  async commit(batch: Batch): Promise<void> {
    const isNews = hasChanges(batch) || !isDeepStrictEqual(batch.status, this.lastStatus);
    if (!isNews && this.untilHeartbeat() > 0) return;
    await this.persist(batch);
    this.lastAt = performance.now();
    this.lastStatus = batch.status;
    this.listener.committed(batch);
  }

  private async persist(batch: Batch): Promise<void> {
    const giveUpAt = performance.now() + GIVE_UP_AFTER;
    for (;;) {
      try {
        return await this.writer.commit(batch);
      } catch (error) {
        if (this.signal.aborted || performance.now() > giveUpAt) throw error;
        this.listener.failed(`Changes cannot be saved: ${messageOf(error)}`);
        await sleep(RETRY_AFTER, undefined, { signal: this.signal });
      }
    }
  }
}
