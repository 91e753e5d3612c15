import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { MINUTE } from '@/lib/model/time';
import type { Database } from '../database/database';

const REVIEW_CHANNEL = 'crosscheck_reviews';
const FIRST_POLL = 10;
const SLOWEST_POLL = 250;
/** An asker removes its own question, unless it dies. */
const ABANDONED_AFTER = 10 * MINUTE;

export interface OpenQuestion {
  id: string;
  question: string;
}

/** Carries questions from web processes to the collector of a source, and its answers back. */
export class ReviewQueue {
  constructor(private readonly database: Database) {}

  /** Undefined where no collector answers for the source. */
  async publicKeyOf(source: string): Promise<string | undefined> {
    const row = await this.database.read(({ db }) =>
      db.selectFrom('reviewers').selectAll().where('source', '=', source).executeTakeFirst(),
    );
    return row?.public_key;
  }

  /** Undefined if the signal comes before the answer. */
  async ask(source: string, question: string, signal: AbortSignal): Promise<string | undefined> {
    const id = await this.post(source, question);
    try {
      for (let pause = FIRST_POLL; !signal.aborted; pause = Math.min(1.5 * pause, SLOWEST_POLL)) {
        await sleep(pause);
        const row = await this.database.read(({ db }) =>
          db.selectFrom('reviews').select('answer').where('id', '=', id).executeTakeFirst(),
        );
        if (row?.answer) return row.answer;
      }
      return undefined;
    } finally {
      await this.database.write(({ db }) =>
        db.deleteFrom('reviews').where('id', '=', id).execute(),
      );
    }
  }

  /** Calls back whenever there may be a new question. Returns how to stop. */
  async attend(source: string, publicKey: string, wake: () => void): Promise<() => Promise<void>> {
    await this.database.write(({ db }) =>
      db
        .insertInto('reviewers')
        .values({ source, public_key: publicKey })
        .onConflict((conflict) => conflict.column('source').doUpdateSet({ public_key: publicKey }))
        .execute(),
    );
    const stopWatching = this.database.watch(wake, REVIEW_CHANNEL);
    return async () => {
      stopWatching();
      // By its key, because a standby may have taken over.
      await this.database.write(({ db }) =>
        db.deleteFrom('reviewers').where('public_key', '=', publicKey).execute(),
      );
    };
  }

  open(source: string): Promise<OpenQuestion[]> {
    return this.database.read(({ db }) =>
      db
        .selectFrom('reviews')
        .select(['id', 'question'])
        .where('source', '=', source)
        .where('answer', 'is', null)
        .execute(),
    );
  }

  async answer(id: string, answer: string): Promise<void> {
    await this.database.write(({ db }) =>
      db.updateTable('reviews').set({ answer }).where('id', '=', id).execute(),
    );
  }

  private async post(source: string, question: string): Promise<string> {
    const [id, now] = [randomUUID(), Date.now()];
    await this.database.write(async ({ db, dialect }) => {
      await db
        .deleteFrom('reviews')
        .where('asked_at', '<', now - ABANDONED_AFTER)
        .execute();
      await db.insertInto('reviews').values({ id, source, asked_at: now, question }).execute();
      if (dialect.name === 'postgres') await sql`notify ${sql.id(REVIEW_CHANNEL)}`.execute(db);
    });
    return id;
  }
}
