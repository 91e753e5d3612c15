import type { LedgerLease } from '@/server/store/alerts/alert-store';
import type { SentAlert } from './alert';

const ALERT = 'alert ';
const SUMMARISED = 'summarised ';

/** What one receiver has been told. It is kept in memory too, so a full disk repeats no alert. */
export class Ledger {
  readonly told = new Map<string, SentAlert>();
  private readonly summarised = new Set<string>();
  private unsaved = new Map<string, string | undefined>();

  constructor(entries: LedgerLease['entries']) {
    for (const [key, entry] of entries) {
      if (key.startsWith(ALERT))
        this.told.set(key.slice(ALERT.length), JSON.parse(entry) as SentAlert);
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
  }

  async saveTo(lease: Pick<LedgerLease, 'save'>): Promise<void> {
    if (this.unsaved.size === 0) return;
    await lease.save(this.unsaved);
    this.unsaved = new Map();
  }
}
