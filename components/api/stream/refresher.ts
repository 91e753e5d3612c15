import type { Query, QueryClient } from '@tanstack/react-query';
import type { Change } from '@/lib/api/overview';
import type { ByteBudget } from './byte-budget';

const SHORTEST_PAUSE = 100;

function isTouched({ meta }: Query, change: Change): boolean {
  if (!meta) return false;
  if (meta.topics.some((topic) => change.topics.includes(topic))) return true;
  if (meta.resource === undefined) return false;
  return change.resources === null || change.resources.includes(meta.resource);
}

/** Fetches again what changes put out of date: at once when it is quiet, else as the budget allows. */
export class Refresher {
  private readonly outdated = new Set<Query>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly client: QueryClient,
    private readonly budget: ByteBudget,
  ) {}

  /** With no change given, everything is out of date. */
  note(change?: Change): void {
    for (const query of this.client.getQueryCache().getAll()) {
      if (!change || isTouched(query, change)) this.outdated.add(query);
    }
    if (this.timer === undefined) this.run();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private run(): void {
    this.timer = undefined;
    if (this.outdated.size === 0) return;
    const delay = this.budget.delay();
    if (delay === 0) this.refresh();
    this.timer = setTimeout(() => this.run(), delay || SHORTEST_PAUSE);
  }

  private refresh(): void {
    // An answer on its way may predate the change, and cancelling it would starve a slow query.
    const due = new Set([...this.outdated].filter(({ state }) => state.fetchStatus === 'idle'));
    for (const query of due) this.outdated.delete(query);
    void this.client.invalidateQueries({ predicate: (query) => due.has(query) });
  }
}
