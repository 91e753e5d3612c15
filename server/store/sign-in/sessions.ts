import { hash, randomBytes } from 'node:crypto';
import type { Time } from '@/lib/model/time';
import type { Subject } from '@/server/sources/reviewer';
import type { Database } from '../database/database';
import { fromJson } from '../database/text';

/** Only this is stored, so that a backup signs nobody in. */
const digestOf = (token: string): string => hash('sha256', token, 'base64url');

/** Who is signed in. It is in the database, so every web process knows, also of a sign-out. */
export class SessionStore {
  constructor(private readonly database: Database) {}

  /** Returns the token for the cookie. */
  async begin(subject: Subject, expires: Time): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    const row = { digest: digestOf(token), subject: JSON.stringify(subject), expires_at: expires };
    await this.database.write(async ({ db }) => {
      await db.deleteFrom('sessions').where('expires_at', '<=', Date.now()).execute();
      await db.insertInto('sessions').values(row).execute();
    });
    return token;
  }

  async find(token: string): Promise<Subject | undefined> {
    const row = await this.database.read(({ db }) =>
      db
        .selectFrom('sessions')
        .select('subject')
        .where('digest', '=', digestOf(token))
        .where('expires_at', '>', Date.now())
        .executeTakeFirst(),
    );
    return row && fromJson<Subject>(row.subject);
  }

  async end(token: string): Promise<void> {
    await this.database.write(({ db }) =>
      db.deleteFrom('sessions').where('digest', '=', digestOf(token)).execute(),
    );
  }
}
