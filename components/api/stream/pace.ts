/** Each millisecond that answers wait in the server's queue puts off the next by this many. */
const BACK_OFF = 20;
const WEIGHT_OF_LATEST = 0.3;

/**
 * Tells from the time that answers take how busy the server is, so that many open pages together
 * ask no more than it can give. The quickest answer so far stands for the distance to it.
 */
export class Pace {
  private quickest = Infinity;
  private waiting = 0;

  note(milliseconds: number): void {
    this.quickest = Math.min(this.quickest, milliseconds);
    this.waiting += WEIGHT_OF_LATEST * (milliseconds - this.quickest - this.waiting);
  }

  /** Milliseconds to add between two fetches of the same. */
  pause(): number {
    return this.waiting * BACK_OFF;
  }
}
