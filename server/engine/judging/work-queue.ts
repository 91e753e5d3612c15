import { earliest } from '@/lib/model/extremes';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** Holds what is to be judged now, and timers for what is to be judged later. An item has at most one timer. */
export class WorkQueue<Item> {
  private readonly queued = new Set<Item>();
  private readonly slots = new Map<Time, Set<Item>>();
  private readonly slotOf = new Map<Item, Time>();
  private nextSlot: Time | undefined;

  get isEmpty(): boolean {
    return this.queued.size === 0;
  }

  /** May be early, after a timer was cancelled. */
  get nextTimer(): Time | undefined {
    return this.nextSlot;
  }

  enqueue(item: Item): void {
    this.queued.add(item);
  }

  setTimer(item: Item, at: Time | undefined): void {
    const previous = this.slotOf.get(item);
    if (previous !== undefined) {
      this.slotOf.delete(item);
      this.slots.get(previous)?.delete(item);
    }
    if (at === undefined) return;
    const slot = Math.ceil(at / SECOND) * SECOND;
    this.slots.set(slot, (this.slots.get(slot) ?? new Set<Item>()).add(item));
    this.slotOf.set(item, slot);
    this.nextSlot = earliest([this.nextSlot, slot]);
  }

  remove(item: Item): void {
    this.queued.delete(item);
    this.setTimer(item, undefined);
  }

  /** Yields what is queued or due, including what is queued meanwhile. */
  *take(now: Time, limit: number): Generator<Item> {
    this.releaseTimers(now);
    let taken = 0;
    for (const item of this.queued) {
      if (taken++ >= limit) return;
      this.queued.delete(item);
      yield item;
    }
  }

  private releaseTimers(now: Time): void {
    if (this.nextSlot === undefined || this.nextSlot > now) return;
    for (const [slot, items] of this.slots) {
      if (slot > now) continue;
      for (const item of items) {
        this.slotOf.delete(item);
        this.enqueue(item);
      }
      this.slots.delete(slot);
    }
    this.nextSlot = earliest(this.slots.keys());
  }
}
