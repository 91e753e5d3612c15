import type { Query, QueryClient } from '@tanstack/react-query';
import type { Change, Topic } from '@/lib/api/overview';
import { SECOND } from '@/lib/model/time';
import type { ByteBudget } from './byte-budget';
import { Pace } from './pace';

const SHORTEST_PAUSE = 100;
const SELDOM_PAUSE = 2 * SECOND;
/** A busy resource, even in another tab, can keep the budget spent for as long as it is open. */
const LONGEST_WAIT = 10 * SECOND;

/** How sure it is that an answer is out of date. The surest is the least. */
const [NAMED, LIKELY, POSSIBLE] = [0, 1, 2];

interface Outdated {
  urgency: number;
  since: number;
}

function urgencyOf({ meta, state }: Query, { topics, resources }: Change): number | undefined {
  if (!meta) return undefined;
  const isAbout = (id: string): boolean => resources?.includes(id) ?? true;
  const touches = (some: Topic[] = []): boolean => some.some((topic) => topics.includes(topic));
  if (meta.resource !== undefined && isAbout(meta.resource)) return NAMED;
  if (touches(meta.topics)) return LIKELY;
  if (state.data !== undefined && meta.rows?.(state.data).some(isAbout)) return LIKELY;
  return touches(meta.seldom) ? POSSIBLE : undefined;
}

/**
 * Fetches again what changes put out of date: at once when it is quiet. Under churn, the resource
 * whose page is open comes first, and the rest as the budget and the server's load allow.
 */
export class Refresher {
  private readonly outdated = new Map<Query, Outdated>();
  private readonly refreshedAt = new WeakMap<Query, number>();
  private readonly pace = new Pace();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly client: QueryClient,
    private readonly budget: ByteBudget,
  ) {}

  /** With no change given, everything is out of date. */
  note(change?: Change): void {
    for (const query of this.client.getQueryCache().getAll()) {
      const urgency = change ? urgencyOf(query, change) : NAMED;
      if (urgency === undefined) continue;
      const earlier = this.outdated.get(query) ?? { urgency, since: performance.now() };
      this.outdated.set(query, { ...earlier, urgency: Math.min(urgency, earlier.urgency) });
    }
    this.run();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private run(): void {
    clearTimeout(this.timer);
    for (const [query, outdated] of this.outdated) {
      if (this.isDue(query, outdated)) void this.refresh(query);
    }
    if (this.outdated.size > 0) this.timer = setTimeout(() => this.run(), SHORTEST_PAUSE / 2);
  }

  private isDue(query: Query, { urgency, since }: Outdated): boolean {
    // An answer on its way may predate the change, and cancelling it would starve a slow query.
    if (query.state.fetchStatus !== 'idle') return false;
    if (performance.now() - since >= LONGEST_WAIT) return true;
    if (urgency === NAMED) return !this.budget.isInDebt();
    const pause = (urgency === LIKELY ? SHORTEST_PAUSE : SELDOM_PAUSE) + this.pace.pause();
    const rested = performance.now() - (this.refreshedAt.get(query) ?? -Infinity);
    return this.budget.hasSpare() && rested >= pause;
  }

  private async refresh(query: Query): Promise<void> {
    const [began, isFetched] = [performance.now(), query.isActive()];
    this.outdated.delete(query);
    this.refreshedAt.set(query, began);
    await this.client.invalidateQueries({ predicate: (each) => each === query });
    if (isFetched) this.pace.note(performance.now() - began);
  }
}
