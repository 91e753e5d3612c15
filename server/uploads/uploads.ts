import pLimit from 'p-limit';
import type { UploadRoom } from '@/lib/api/uploads';
import { EVERYTHING } from '@/server/store/scope';
import type { Store } from '@/server/store/store';
import type { Refusal, UploadOutcome, UploadPlan } from './messages';
import { bytesUploaded } from './quota';
import { INTERRUPTED, readInProcess, tooLarge } from './reading-process';

const AT_ONCE = 2;
const MOST_WAITING = 8;

const BUSY: Refusal = {
  type: 'refused',
  status: 503,
  why: 'Too many uploads are waiting to be read. Try again in a minute.',
};

export interface IncomingUpload {
  name: string;
  owner: string | null;
  /** As the sender states it, if they do. */
  length?: number;
  body: AsyncIterable<Uint8Array>;
  /** The sender has gone. */
  signal: AbortSignal;
}

/** Takes uploads in turn. One that does not end well leaves nothing behind. */
export class Uploads {
  private readonly inTurn = pLimit(AT_ONCE);
  private readonly closing = new AbortController();
  private readonly underWay = new Set<Promise<unknown>>();

  constructor(
    private readonly store: Store,
    private readonly plan: UploadPlan,
  ) {}

  async room(): Promise<UploadRoom> {
    const { maxSize, quota } = this.plan.limits;
    return { maxSize, quota, used: await bytesUploaded(this.store) };
  }

  async receive(upload: IncomingUpload): Promise<UploadOutcome> {
    const { maxSize } = this.plan.limits;
    if ((upload.length ?? 0) > maxSize) return tooLarge(upload.name, maxSize);
    if (this.inTurn.pendingCount >= MOST_WAITING) return BUSY;
    const reading = this.inTurn(() => this.read(upload));
    this.underWay.add(reading);
    return reading.finally(() => this.underWay.delete(reading));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.underWay);
  }

  private async read({ name, owner, body, ...upload }: IncomingUpload): Promise<UploadOutcome> {
    const signal = AbortSignal.any([upload.signal, this.closing.signal]);
    if (signal.aborted) return INTERRUPTED;
    const { keys, outcome } = await readInProcess({ ...this.plan, name, owner }, body, signal);
    if (outcome instanceof Error || outcome.type === 'refused') {
      for (const key of keys) await this.store.removeSource(EVERYTHING, key);
    }
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}
