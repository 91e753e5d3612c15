import { earliest } from '@/lib/model/extremes';
import { SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';

/** What is to be judged now, and what at a later second. Each item has at most one timer. */
export class Agenda<Item> {
  private readonly touched = new Set<Item>();
  private readonly slots = new Map<Time, Set<Item>>();
  private readonly slotOf = new Map<Item, Time>();
  private nextSlot: Time | undefined;

  get isEmpty(): boolean {
    return this.touched.size === 0;
  }

  /** May be early, after a timer was cancelled. */
  get nextTimer(): Time | undefined {
    return this.nextSlot;
  }

  touch(item: Item): void {
    this.touched.add(item);
  }

  touchAll(items: Iterable<Item>): void {
    for (const item of items) this.touched.add(item);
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
    this.touched.delete(item);
    this.setTimer(item, undefined);
  }

  /** Yields what is touched or due, including what is touched meanwhile. */
  *take(now: Time, limit: number): Generator<Item> {
    this.releaseTimers(now);
    let taken = 0;
    for (const item of this.touched) {
      if (taken++ >= limit) return;
      this.touched.delete(item);
      yield item;
    }
  }

  private releaseTimers(now: Time): void {
    if (this.nextSlot === undefined || this.nextSlot > now) return;
    for (const [slot, items] of this.slots) {
      if (slot > now) continue;
      for (const item of items) this.slotOf.delete(item);
      this.touchAll(items);
      this.slots.delete(slot);
    }
    this.nextSlot = earliest(this.slots.keys());
  }
}
