import type { ClusterAccess } from '../cluster-access';

/** Ends a watch that has been silent for longer than bookmarks are apart: it may have gone deaf. */
export class SilenceGuard {
  private readonly ending = new AbortController();
  readonly signal = this.ending.signal;
  hasStruck = false;
  private hasHeard = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly access: ClusterAccess,
    private readonly holdsObjects: () => boolean,
  ) {}

  start(): void {
    this.timer = setTimeout(() => void this.strike(), this.access.tuning.watchSilence);
  }

  hear(): void {
    this.hasHeard = true;
    this.timer?.refresh();
  }

  end(): void {
    clearTimeout(this.timer);
    this.ending.abort();
  }

  private async strike(): Promise<void> {
    // Some servers send no bookmarks, and may have a thousand empty kinds. Those take turns.
    const mayWait = !this.hasHeard && !this.holdsObjects();
    if (mayWait) await this.access.client.throttle.emptyWatchChecks.take(this.signal);
    if (this.signal.aborted) return;
    this.hasStruck = true;
    this.end();
  }
}
