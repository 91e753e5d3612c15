// Each commit takes the next sequence number, and logs which topics and resources it changed. The
// stream tells pages from that log what to fetch again, and the cache learns which answers still hold.
import { sql } from 'kysely';
import { TOPICS } from '@/lib/api/overview';
import type { Change, Topic } from '@/lib/api/overview';
import type { View } from './access/view';
import { allOf, countRows, isIn } from './database/bulk';
import { COMMIT_CHANNEL } from './database/database';
import type { Database, Tx } from './database/database';
import { fromJson } from './database/text';

const MOST_LISTED_RESOURCES = 200;
const KEPT_CHANGES = 2000;

/** The topics that changed in one place, and the resources, or null if there were too many. */
type PlaceChange = [place: number, topics: Topic[], resources: string[] | null];

/** Collects what a transaction changed, for the stream. */
export class ChangeLog {
  private readonly topics = new Set<Topic>();
  private readonly places = new Map<number, { topics: Set<Topic>; resources: string[] }>();
  private resourceCount = 0;

  /** With no source, every reader hears of the change. */
  constructor(private readonly source: string | null) {}

  note(...topics: Topic[]): void {
    for (const topic of topics) this.topics.add(topic);
  }

  noteResource(place: number, id: string, topics: Topic[]): void {
    const entry = this.places.get(place) ?? { topics: new Set(), resources: [] };
    this.places.set(place, entry);
    for (const topic of topics) entry.topics.add(topic);
    if (entry.resources.includes(id)) return;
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

export async function readSequence({ db }: Pick<Tx, 'db'>): Promise<number> {
  return (await db.selectFrom('clock').select('sequence').executeTakeFirstOrThrow()).sequence;
}

/** Whether the commits after `since`, up to `sequence`, left all these topics alone. */
export async function isUntouchedSince(
  tx: Tx,
  topics: readonly Topic[],
  since: number,
  sequence: number,
): Promise<boolean> {
  if (since >= sequence) return since === sequence;
  const lacksTopics = topics.map(
    (topic) => sql<boolean>`${tx.dialect.position(sql`topics || places`, `"${topic}"`)} = 0`,
  );
  const harmless = await countRows(
    tx,
    'changes',
    allOf([sql`sequence > ${since}`, ...lacksTopics]),
  );
  return harmless === sequence - since;
}

async function visibleOf(view: View, changes: PlaceChange[]): Promise<PlaceChange[]> {
  const { visiblePlace } = view;
  if (!visiblePlace) return changes;
  const rows = await view.db
    .selectFrom('places')
    .select('id')
    .where(isIn(view, 'id', [...new Set(changes.map(([place]) => place))]))
    .where(visiblePlace)
    .execute();
  const visible = new Set(rows.map(({ id }) => id));
  return changes.filter(([place]) => visible.has(place));
}

export async function changesSince(view: View, after: number): Promise<Change | undefined> {
  const sequence = await readSequence(view);
  if (after === sequence) return undefined;
  const everything = { sequence, topics: [...TOPICS], resources: null };
  if (!Number.isSafeInteger(after)) return everything;
  const rows = await view.db
    .selectFrom('changes')
    .selectAll()
    .where('sequence', '>', after)
    .execute();
  if (rows.length !== sequence - after) return everything;

  const heard = rows.filter(({ source }) => source === null || view.overlaps({ source }));
  const general = heard.flatMap((row) => fromJson<Topic[]>(row.topics));
  const places = await visibleOf(
    view,
    heard.flatMap((row) => fromJson<PlaceChange[]>(row.places)),
  );
  const topics = new Set([...general, ...places.flatMap(([, placeTopics]) => placeTopics)]);
  if (topics.size === 0) return undefined;

  const ids = new Set(places.flatMap(([, , resources]) => resources ?? []));
  const isListed =
    !general.includes('resources') &&
    ids.size <= MOST_LISTED_RESOURCES &&
    places.every(([, , resources]) => resources !== null);
  return {
    sequence,
    topics: TOPICS.filter((topic) => topics.has(topic)),
    resources: isListed ? [...ids] : null,
  };
}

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
