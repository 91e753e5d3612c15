/** Runs a job at once when asked, then at most once in each interval, and never twice at a time. */
export class Throttle {
  private isResting = false;
  private isWanted = false;
  private isStopped = false;

  constructor(
    private readonly interval: number,
    private readonly job: () => Promise<void>,
    private readonly reportError: (error: unknown) => void,
  ) {}

  request(): void {
    this.isWanted = true;
    if (!this.isResting && !this.isStopped) void this.run();
  }

  stop(): void {
    this.isStopped = true;
  }

  private async run(): Promise<void> {
    this.isResting = true;
    this.isWanted = false;
    try {
      await this.job();
    } catch (error) {
      if (!this.isStopped) this.reportError(error);
    }
    setTimeout(() => {
      this.isResting = false;
      if (this.isWanted) this.request();
    }, this.interval).unref();
  }
}
