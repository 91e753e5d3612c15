import { sql } from 'kysely';
import type { Topic } from '@/lib/api/overview';
import { COMMIT_CHANNEL } from '../database/database';
import type { Tx } from '../database/database';

export const MOST_LISTED_RESOURCES = 200;
const KEPT_CHANGES = 2000;

/** The topics that changed in one place, and the resources, or null if there were too many. */
export type PlaceChange = [place: number, topics: Topic[], resources: string[] | null];

/** Collects what a transaction changed, for the stream. */
export class ChangeLog {
  private readonly topics = new Set<Topic>();
  private readonly places = new Map<number, { topics: Set<Topic>; resources: string[] }>();
  private resourceCount = 0;

  /** With no source, the change is everybody's to hear of. */
  constructor(private readonly source: string | null) {}

  note(...topics: Topic[]): void {
    for (const topic of topics) this.topics.add(topic);
  }

  noteResource(place: number, id: string, topics: Topic[]): void {
    const entry = this.places.get(place) ?? { topics: new Set(), resources: [] };
    this.places.set(place, entry);
    for (const topic of topics) entry.topics.add(topic);
    if (++this.resourceCount <= MOST_LISTED_RESOURCES) entry.resources.push(id);
  }

  /**
   * Must end its transaction: the clock's row stays locked until the commit, which is what makes
   * sequence numbers appear in order.
   */
  async publish({ db, dialect }: Tx): Promise<void> {
    if (this.topics.size === 0 && this.places.size === 0) return;
    const { sequence } = await db
      .updateTable('clock')
      .set({ sequence: sql`sequence + 1` })
      .returning('sequence')
      .executeTakeFirstOrThrow();
    const topics = JSON.stringify([...this.topics]);
    const places = JSON.stringify(this.placeChanges());
    await db
      .insertInto('changes')
      .values({ sequence, source: this.source, topics, places })
      .execute();
    await db
      .deleteFrom('changes')
      .where('sequence', '=', sequence - KEPT_CHANGES)
      .execute();
    if (dialect.name === 'postgres') await sql`notify ${sql.id(COMMIT_CHANNEL)}`.execute(db);
  }

  private placeChanges(): PlaceChange[] {
    const listed = this.resourceCount <= MOST_LISTED_RESOURCES;
    return [...this.places].map(([place, { topics, resources }]) => [
      place,
      [...topics],
      listed ? resources : null,
    ]);
  }
}
