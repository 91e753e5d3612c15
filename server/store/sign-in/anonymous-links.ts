import { randomBytes } from 'node:crypto';
import type { AnonymousLink } from '@/lib/api/anonymous-links';
import { formatTime } from '@/lib/model/time';
import type { Database } from '../database/database';
import type { AnonymousLinkRow } from '../database/tables';
import { fromJson } from '../database/text';
import type { Scope } from '../scope';

interface StoredLink extends AnonymousLink {
  snapshot: string;
  scope: Scope;
}

const KEY_PURPOSE = 'anonymous-links';

function present(row: Omit<AnonymousLinkRow, 'scope' | 'snapshot_id'>): AnonymousLink {
  const { id, type } = row;
  return { id, type, createdBy: row.created_by, expires: formatTime(row.expires_at) };
}

/** The links that are in force. One that is revoked is deleted. */
export class AnonymousLinkStore {
  constructor(private readonly database: Database) {}

  /** Made by whichever process asks first. */
  signingKey(): Promise<Uint8Array> {
    return this.database.write(async ({ db }) => {
      const { secret } = await db
        .insertInto('signing_keys')
        .values({ purpose: KEY_PURPOSE, secret: randomBytes(32).toString('base64url') })
        .onConflict((conflict) => conflict.column('purpose').doUpdateSet({ purpose: KEY_PURPOSE }))
        .returning('secret')
        .executeTakeFirstOrThrow();
      return Buffer.from(secret, 'base64url');
    });
  }

  async add(link: Omit<StoredLink, 'id'>): Promise<AnonymousLink> {
    const row: AnonymousLinkRow = {
      id: randomBytes(12).toString('base64url'),
      snapshot_id: link.snapshot,
      type: link.type,
      created_by: link.createdBy,
      expires_at: Date.parse(link.expires),
      scope: JSON.stringify(link.scope),
    };
    await this.database.write(async ({ db }) => {
      await db.deleteFrom('anonymous_links').where('expires_at', '<=', Date.now()).execute();
      await db.insertInto('anonymous_links').values(row).execute();
    });
    return present(row);
  }

  async find(id: string): Promise<StoredLink | undefined> {
    const row = await this.database.read(({ db }) =>
      db
        .selectFrom('anonymous_links')
        .selectAll()
        .where('id', '=', id)
        .where('expires_at', '>', Date.now())
        .executeTakeFirst(),
    );
    return row && { ...present(row), snapshot: row.snapshot_id, scope: fromJson(row.scope) };
  }

  async of(snapshot: string): Promise<AnonymousLink[]> {
    const rows = await this.database.read(({ db }) =>
      db
        .selectFrom('anonymous_links')
        .select(['id', 'type', 'created_by', 'expires_at'])
        .where('snapshot_id', '=', snapshot)
        .where('expires_at', '>', Date.now())
        .orderBy('expires_at')
        .execute(),
    );
    return rows.map(present);
  }

  async remove(snapshot: string, id: string): Promise<boolean> {
    const { numDeletedRows } = await this.database.write(({ db }) =>
      db
        .deleteFrom('anonymous_links')
        .where('snapshot_id', '=', snapshot)
        .where('id', '=', id)
        .executeTakeFirstOrThrow(),
    );
    return numDeletedRows > 0;
  }
}
