import { originOf } from '@/lib/model/observation';
import type { LogTarget } from '@/lib/model/observation';
import { hasStatus } from '../client/api-error';
import type { ClusterAccess } from '../cluster-access';
import { Retries } from '../health/retries';
import { backoff, pause } from '../pause';
import type { LogCursor } from './log-cursor';
import { LogOutput } from './log-output';
import { LogReads } from './log-reads';

/** Reads one container's log, across broken streams and restarts, until stopped. */
export class LogFollower {
  private readonly stopping = new AbortController();
  private readonly output: LogOutput;
  private readonly reads: LogReads;
  private readonly retries: Retries;
  private resting?: AbortController;
  /** How often in a row the stream ended at once, as that of a stopped container does. */
  private shortStreams = 0;

  constructor(
    private readonly access: ClusterAccess,
    private target: LogTarget,
    cursor: LogCursor,
    /** The followers that hold a stream open. */
    private readonly streaming: Set<LogFollower>,
  ) {
    const { signal } = this.stopping;
    this.output = new LogOutput(access, originOf(target));
    this.reads = new LogReads(access, { target, cursor, output: this.output, signal });
    this.retries = new Retries(access, signal, ({ state, why, at }, error) => {
      // We go on asking all the same, as a StatefulSet's pod comes back under its name.
      const isPodGone = hasStatus(error, 404) && error.objectName === target.pod;
      this.output.report(isPodGone ? 'ended' : state, why, at);
    });
    void this.run();
  }

  update(target: LogTarget): void {
    if (target.restarts !== this.target.restarts) {
      this.shortStreams = 0;
      this.resting?.abort();
    }
    this.target = target;
  }

  stop(): void {
    this.stopping.abort();
    this.resting?.abort();
    this.output.report('ended');
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      try {
        // After a break, the container may have restarted without our having been told yet.
        await this.catchUp(!isFirst || this.target.restarts > 0);
        const hasSeat = this.streaming.size < this.access.tuning.logStreams;
        await (hasSeat ? this.follow() : this.rest(this.access.tuning.logPollInterval));
      } catch (error) {
        await this.retries.failed(error);
      }
    }
  }

  private async catchUp(withPrevious: boolean): Promise<void> {
    await this.access.client.throttle.logReads(async () => {
      await this.access.link.whenUp();
      if (withPrevious) await this.reads.previous();
      await this.reads.backlog();
    });
    this.stopping.signal.throwIfAborted();
    this.output.report('following');
    this.retries.succeeded();
  }

  private async follow(): Promise<void> {
    const { firstBackoff, longestBackoff } = this.access.tuning;
    const openedAt = performance.now();
    this.streaming.add(this);
    await this.reads.follow().finally(() => this.streaming.delete(this));
    const wasShort = performance.now() - openedAt < longestBackoff;
    this.shortStreams = wasShort ? this.shortStreams + 1 : 0;
    await this.rest(backoff(this.shortStreams, firstBackoff, longestBackoff));
  }

  private async rest(length: number): Promise<void> {
    this.stopping.signal.throwIfAborted();
    this.resting = new AbortController();
    await pause(length, this.resting.signal);
  }
}
