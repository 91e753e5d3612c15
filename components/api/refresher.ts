import type { Query, QueryClient } from '@tanstack/react-query';
import type { Change } from '@/lib/api/overview';
import { SECOND } from '@/lib/model/time';

/** On a busy cluster something changes all the time, and nobody reads a list faster than this. */
const SHORTEST_PAUSE = SECOND;
/** A slow answer is followed by a longer pause, so that open pages leave a busy server some room. */
const PAUSE_PER_WAIT = 10;
const LONGEST_PAUSE = 10 * SECOND;
const TICK = 50;

/**
 * Fetches again the answers that a change has put out of date. After a quiet time it does so at
 * once. While changes keep coming it pauses between fetches, except for the resource whose page is
 * open.
 */
export class Refresher {
  /** For each query that is out of date, whether it is fetched with no pause. */
  private readonly outdated = new Map<Query, boolean>();
  private readonly pausedUntil = new WeakMap<Query, number>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly client: QueryClient) {}

  /** With no change given, everything is out of date. */
  note(change?: Change): void {
    for (const query of this.client.getQueryCache().getAll()) {
      const { resource, topics = [] } = query.meta ?? {};
      if (!change || (resource && (change.resources?.includes(resource) ?? true))) {
        this.outdated.set(query, true);
      } else if (topics.some((topic) => change.topics.includes(topic))) {
        this.outdated.set(query, this.outdated.get(query) ?? false);
      }
    }
    this.run();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private run(): void {
    clearTimeout(this.timer);
    for (const [query, isUrgent] of this.outdated) {
      // A fetch in flight may have missed the change. We wait for it and fetch again, because a slow
      // query that was cancelled at every change would never finish.
      if (query.state.fetchStatus !== 'idle') continue;
      if (isUrgent || performance.now() >= (this.pausedUntil.get(query) ?? 0)) {
        void this.refresh(query);
      }
    }
    if (this.outdated.size > 0) this.timer = setTimeout(() => this.run(), TICK);
  }

  private async refresh(query: Query): Promise<void> {
    const began = performance.now();
    this.outdated.delete(query);
    await this.client.invalidateQueries({ predicate: (each) => each === query });
    const pause = Math.max(SHORTEST_PAUSE, PAUSE_PER_WAIT * (performance.now() - began));
    this.pausedUntil.set(query, began + Math.min(LONGEST_PAUSE, pause));
  }
}
