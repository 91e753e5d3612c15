import { SECOND } from '@/lib/model/time';

/** With the stream itself, about 25 KB a second. */
const BYTES_PER_SECOND = 18_000;
const MOST_SAVED = 2 * BYTES_PER_SECOND;
/** Kept for the resource whose page is open. */
const RESERVE = MOST_SAVED / 2;

/** A token bucket that can go into debt, as an answer's size is known only once it has arrived. */
export class ByteBudget {
  private balance = MOST_SAVED;
  private countedAt = Date.now();

  spend(bytes: number): void {
    this.refill();
    this.balance -= bytes;
  }

  isInDebt(): boolean {
    this.refill();
    return this.balance < 0;
  }

  hasSpare(): boolean {
    this.refill();
    return this.balance >= RESERVE;
  }

  private refill(): void {
    const now = Date.now();
    const earned = (Math.max(0, now - this.countedAt) / SECOND) * BYTES_PER_SECOND;
    this.balance = Math.min(MOST_SAVED, this.balance + earned);
    this.countedAt = now;
  }
}
