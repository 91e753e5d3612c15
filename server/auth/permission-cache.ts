import { LRUCache } from 'lru-cache';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Right } from '@/lib/model/verdict';
import { ANSWER_WITHIN } from './reviews/protocol';
import type { Answer } from './reviews/protocol';

type Permissions = Answer<Right[]>;

interface Entry {
  last?: { answer: Permissions; at: Time };
  /** Settles when the answer has come, or when people should wait for it no longer. */
  asking?: Promise<unknown>;
}

/** One slow cluster must not hold up the pages of all the others. */
const WAIT_AT_MOST = 5 * SECOND;
const RETRY_FAILURE_AFTER = 2 * SECOND;
/** Longer than a retry can take, so that nobody waits for a dead cluster twice. */
const FAILURE_STANDS_FOR = 2 * ANSWER_WITHIN;

/**
 * Keeps an answer for `recheckAfter`, and for as long again while the next is on its way, so that
 * someone who is at work never waits for a check.
 */
export class PermissionCache {
  private readonly entries = new LRUCache<string, Entry>({ max: 10_000, memoMethod: () => ({}) });

  constructor(private readonly recheckAfter: number) {}

  /** `ask` must not throw. */
  async get(key: string, ask: () => Promise<Permissions>): Promise<Permissions> {
    const entry = this.entries.memo(key);
    if (!entry.asking && this.isDue(entry)) this.refresh(entry, ask);
    if (!this.usable(entry)) await entry.asking;
    return this.usable(entry) ?? { why: 'the check is still under way' };
  }

  private isDue({ last }: Entry): boolean {
    if (!last) return true;
    const keepFor = 'why' in last.answer ? RETRY_FAILURE_AFTER : this.recheckAfter;
    return Date.now() - last.at >= keepFor;
  }

  private usable({ last }: Entry): Permissions | undefined {
    if (!last) return undefined;
    const usableFor = 'why' in last.answer ? FAILURE_STANDS_FOR : 2 * this.recheckAfter;
    return Date.now() - last.at < usableFor ? last.answer : undefined;
  }

  private refresh(entry: Entry, ask: () => Promise<Permissions>): void {
    const answered = ask().then((answer) => {
      entry.last = { answer, at: Date.now() };
      entry.asking = undefined;
    });
    const overdue = new Promise((resolve) => setTimeout(resolve, WAIT_AT_MOST).unref());
    entry.asking = Promise.race([answered, overdue]);
  }
}
