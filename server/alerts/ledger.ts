import { isDeepStrictEqual } from 'node:util';
import type { LedgerLease } from '@/server/store/alerts/alert-store';
import type { SentAlert } from './alert';

const ALERT = 'alert ';
const OWED = 'owed ';
const SUMMARISED = 'summarised ';

/** A receiver that is never repaired must not fill the database. */
const MOST_OWED = 1000;

/** What one receiver has been told. It is kept in memory too, so a full disk repeats no alert. */
export class Ledger {
  readonly told = new Map<string, SentAlert>();
  /** What it should have been told, and could not be. */
  readonly owed = new Map<string, SentAlert>();
  private readonly summarised = new Set<string>();
  private unsaved = new Map<string, string | undefined>();

  constructor(entries: LedgerLease['entries']) {
    for (const [key, entry] of entries) {
      if (key.startsWith(ALERT))
        this.told.set(key.slice(ALERT.length), JSON.parse(entry) as SentAlert);
      if (key.startsWith(OWED))
        this.owed.set(key.slice(OWED.length), JSON.parse(entry) as SentAlert);
      if (key.startsWith(SUMMARISED)) this.summarised.add(key.slice(SUMMARISED.length));
    }
  }

  hasSummarised(source: string): boolean {
    return this.summarised.has(source);
  }

  noteSummary(source: string): void {
    this.summarised.add(source);
    this.unsaved.set(SUMMARISED + source, '{}');
  }

  note(id: string, told: SentAlert | undefined): void {
    if (told) this.told.set(id, told);
    else this.told.delete(id);
    this.unsaved.set(ALERT + id, told && JSON.stringify(told));
    this.drop(id);
  }

  drop(id: string): void {
    if (this.owed.delete(id)) this.unsaved.set(OWED + id, undefined);
  }

  owe(id: string, alert: SentAlert): void {
    const known = this.owed.get(id);
    if (this.told.has(id) || (!known && this.owed.size >= MOST_OWED)) return;
    const owed = { ...alert, at: known?.at ?? alert.at, isBacklog: false };
    if (isDeepStrictEqual(owed, known)) return;
    this.owed.set(id, owed);
    this.unsaved.set(OWED + id, JSON.stringify(owed));
  }

  async saveTo(lease: Pick<LedgerLease, 'save'>): Promise<void> {
    if (this.unsaved.size === 0) return;
    await lease.save(this.unsaved);
    this.unsaved = new Map();
  }
}
