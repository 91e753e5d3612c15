import type { Database } from './database/database';
import { readSequence } from './read/changes';

type Listener = (sequence: number) => void;

/** Tells listeners of each new sequence number. It watches the database only while there are any. */
export class CommitWatcher {
  private readonly listeners = new Set<Listener>();
  private stopWatching?: () => void;
  private last?: number;
  private checking = false;
  private woken = false;

  constructor(private readonly database: Database) {}

  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    if (!this.stopWatching) {
      this.stopWatching = this.database.watch(() => void this.check());
      void this.check();
    }
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.stop();
    };
  }

  stop(): void {
    this.stopWatching?.();
    this.stopWatching = undefined;
    this.listeners.clear();
  }

  private async check(): Promise<void> {
    this.woken = true;
    if (this.checking) return;
    this.checking = true;
    while (this.woken) {
      this.woken = false;
      // While the database is down there is nothing to tell, and the next wake asks again.
      const sequence = await this.database.read(readSequence).catch(() => this.last);
      if (sequence === undefined || sequence === this.last) continue;
      this.last = sequence;
      for (const listener of this.listeners) queueMicrotask(() => listener(sequence));
    }
    this.checking = false;
  }
}
