import type { Database } from '../database/database';
import { AnonymousLinkStore } from './anonymous-links';
import { guardedSources, inventoryOf } from './inventory';
import type { GuardedSource, Inventory } from './inventory';
import { ReviewQueue } from './review-queue';
import { SessionStore } from './sessions';

/** What it takes to work out a scope. None of it is limited by one. */
export interface SignInStore {
  sessions: SessionStore;
  reviews: ReviewQueue;
  links: AnonymousLinkStore;
  sources(): Promise<GuardedSource[]>;
  inventory(source: string): Promise<Inventory>;
}

export function createSignInStore(database: Database): SignInStore {
  return {
    sessions: new SessionStore(database),
    reviews: new ReviewQueue(database),
    links: new AnonymousLinkStore(database),
    sources: () => database.read(guardedSources),
    inventory: (source) => database.read((tx) => inventoryOf(tx, source)),
  };
}
