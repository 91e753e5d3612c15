import { SECOND } from '@/lib/model/time';

/** Each millisecond that answers wait in the server's queue puts off the next by this many. */
const BACK_OFF = 20;
const LONGEST_PAUSE = 8 * SECOND;
const WEIGHT_OF_LATEST = 0.3;
/** A server that is busy from the first answer on must not pass for a distant one. */
const FARTHEST = 100;

/**
 * Tells from the time that answers take how busy the server is, so that many open pages together
 * ask no more than it can give. The quickest answer so far stands for the distance to it.
 */
export class Pace {
  private quickest = FARTHEST;
  private waiting = 0;

  note(milliseconds: number): void {
    this.quickest = Math.min(this.quickest, milliseconds);
    this.waiting += WEIGHT_OF_LATEST * (milliseconds - this.quickest - this.waiting);
  }

  /** Milliseconds to add between two fetches of the same. */
  pause(): number {
    return Math.min(LONGEST_PAUSE, this.waiting * BACK_OFF);
  }
}
