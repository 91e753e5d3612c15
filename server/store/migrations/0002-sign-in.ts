import type { Tx } from '../database/database';
import { runPortable } from './portable-sql';

const TABLES = `
  create table sessions (
    digest NAME primary key, subject text not null, expires_at NUMBER not null
  );
  create table reviewers (source NAME primary key, public_key text not null);
  create table reviews (
    id NAME primary key, source NAME not null, asked_at NUMBER not null,
    question text not null, answer text
  );
  create table signing_keys (purpose NAME primary key, secret text not null);
  create table anonymous_links (
    id NAME primary key, snapshot_id NAME not null references snapshots (id) on delete cascade,
    type text not null, created_by text not null, expires_at NUMBER not null, scope text not null
  );
  create index anonymous_links_by_snapshot on anonymous_links (snapshot_id);`;

export function createSignInTables(tx: Tx): Promise<void> {
  return runPortable(tx, TABLES);
}
