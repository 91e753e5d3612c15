import type { LedgerLease } from '@/server/store/alerts/alert-store';
import type { Told } from './alert';

const ALERT = 'alert ';
const SUMMARISED = 'summarised ';

/** What one receiver has been told. It runs ahead of the store, so a full disk repeats nothing. */
export class Ledger {
  readonly told = new Map<string, Told>();
  private readonly summarised = new Set<string>();
  private unsaved = new Map<string, string | undefined>();

  constructor(entries: LedgerLease['entries']) {
    for (const [key, entry] of entries) {
      if (key.startsWith(ALERT)) this.told.set(key.slice(ALERT.length), JSON.parse(entry) as Told);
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

  note(id: string, told: Told | undefined): void {
    if (told) this.told.set(id, told);
    else this.told.delete(id);
    this.unsaved.set(ALERT + id, told && JSON.stringify(told));
  }

  async saveTo(lease: Pick<LedgerLease, 'save'>): Promise<void> {
    if (this.unsaved.size === 0) return;
    await lease.save(this.unsaved);
    this.unsaved = new Map();
  }
}
