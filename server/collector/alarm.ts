/** A sleep that can be cut short, also before it has begun. */
export class Alarm {
  private dueAt = Infinity;
  private timer: NodeJS.Timeout | undefined;
  private wake: (() => void) | undefined;

  /** Ends the sleep, or the next one, no later than this. */
  ringWithin(delay: number): void {
    const dueAt = performance.now() + delay;
    if (dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    this.arm();
  }

  async sleep(atMost: number): Promise<void> {
    this.dueAt = Math.min(this.dueAt, performance.now() + atMost);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.arm();
    });
    this.wake = undefined;
    this.dueAt = Infinity;
  }

  private arm(): void {
    if (!this.wake) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.wake, Math.max(0, this.dueAt - performance.now()));
  }
}
