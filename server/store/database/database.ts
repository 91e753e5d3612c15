import type { Expression, Kysely, RawBuilder, SqlBool } from 'kysely';
import type { Tables } from './tables';

/** On PostgreSQL, each commit notifies this channel. */
export const COMMIT_CHANNEL = 'crosscheck_commits';

export type Condition = Expression<SqlBool>;

/** One statement in parts: `head values (…), (…) tail`. */
export interface Insertion {
  head: string;
  /** At least one, all of one length. */
  rows: unknown[][];
  tail: string;
}

/** The little SQL that differs between the two databases. */
export interface Dialect {
  name: 'sqlite' | 'postgres';
  /** Inserts many rows in the way that is quickest for this database. */
  insert(db: Kysely<Tables>, insertion: Insertion): Promise<void>;
  /** `value in (…)` with one parameter, so that a list of any length shares one statement. */
  among(value: Expression<unknown>, list: readonly (string | number)[]): RawBuilder<SqlBool>;
  /** Where `part` starts in `text`, or 0. */
  position(text: Expression<unknown>, part: string): RawBuilder<number>;
  /** The operator that matches a pattern whatever its case. */
  like: RawBuilder<unknown>;
}

export interface Tx {
  db: Kysely<Tables>;
  dialect: Dialect;
}

export interface Lock {
  readonly lost: Promise<void>;
  release(): Promise<void>;
}

export interface Database {
  /** For messages. Holds no password. */
  readonly label: string;
  /** Everything in `work` sees the same commit. */
  read<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  write<T>(work: (tx: Tx) => Promise<T>): Promise<T>;
  /** Undefined while anyone else holds it. A lock ends with its process. */
  tryLock(name: string): Promise<Lock | undefined>;
  /** Calls back whenever something may have been committed, or sent on `channel`. Returns how to stop. */
  watch(wake: () => void, channel?: string): () => void;
  /** Whether the data takes more than this, not counting space that is free for reuse. */
  exceeds(bytes: number): Promise<boolean>;
  /** Gives free space back. */
  compact(): Promise<void>;
  close(): Promise<void>;
}
