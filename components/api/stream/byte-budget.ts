import { SECOND } from '@/lib/model/time';

/** Leaves room for the stream itself within 50 KB a second. */
const BYTES_PER_SECOND = 35_000;
const MOST_SAVED = BYTES_PER_SECOND;

/** A token bucket that can go into debt, as an answer's size is known only once it has arrived. */
export class ByteBudget {
  private balance = MOST_SAVED;
  private countedAt = Date.now();

  spend(bytes: number): void {
    this.refill();
    this.balance -= bytes;
  }

  /** Milliseconds until the debt is paid off. */
  delay(): number {
    this.refill();
    return Math.ceil((Math.max(0, -this.balance) / BYTES_PER_SECOND) * SECOND);
  }

  private refill(): void {
    const now = Date.now();
    const earned = (Math.max(0, now - this.countedAt) / SECOND) * BYTES_PER_SECOND;
    this.balance = Math.min(MOST_SAVED, this.balance + earned);
    this.countedAt = now;
  }
}
