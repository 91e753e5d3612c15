import type { Expression, Kysely, RawBuilder, SqlBool } from 'kysely';
import type { Tables } from './tables';

/** On PostgreSQL, each commit notifies this channel. */
export const COMMIT_CHANNEL = 'crosscheck_commits';

export type Condition = Expression<SqlBool>;

/** The little SQL that differs between the two databases. */
export interface Dialect {
  name: 'sqlite' | 'postgres';
  /** `position` counts from 1. */
  placeholder(position: number): string;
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
