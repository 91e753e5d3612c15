import { backoff, jittered } from '@/lib/model/backoff';
import { originOf } from '@/lib/model/observation';
import type { LogTarget } from '@/lib/model/observation';
import { likelyOutcome } from '@/server/common/lines';
import { pause } from '@/server/common/pause';
import type { ApiRequest } from '../client/api-client';
import { hasStatus, SilenceError } from '../client/api-error';
import { readLines } from '../client/bodies';
import { logPath } from '../client/paths';
import type { ClusterAccess } from '../cluster-access';
import { Retries } from '../health/retries';
import { parseStampedLine } from './log-cursor';
import type { LogCursor, StampedLine } from './log-cursor';
import { LogOutput } from './log-output';

class KubeletError extends Error {}

interface LogReading {
  target: LogTarget;
  cursor: LogCursor;
  output: LogOutput;
  signal: AbortSignal;
}

/** The requests for one container's log. Each goes on from where the last one stopped. */
class LogReads {
  constructor(
    private readonly access: ClusterAccess,
    private readonly reading: LogReading,
  ) {}

  /** Reads the log of the previous container, if there was one and the kubelet still has it. */
  async previous(): Promise<void> {
    try {
      await this.backlog(true);
    } catch (error) {
      if (!hasStatus(error, 400) && !(error instanceof KubeletError)) throw error;
    }
  }

  /** Keeps all the newest lines of a long backlog, and before those only errors and successes. */
  async backlog(previous = false): Promise<void> {
    const { output } = this.reading;
    const most = this.access.tuning.logBacklogLines;
    const held: StampedLine[] = [];
    const early = { errors: 0, successes: 0 };
    const thinOut = (): void => {
      for (const line of held.splice(0, held.length - most)) {
        const outcome = likelyOutcome(line.text);
        if (!outcome) {
          output.countDropped(
            `only errors, warnings and successes were read before the last ${most} lines`,
          );
        } else if (early[outcome]++ < most) output.add(line);
        else output.countDropped(`the backlog has too many ${outcome} to read them all`);
      }
    };
    const take = (line: StampedLine): void => {
      if (held.push(line) >= 2 * most) thinOut();
    };
    try {
      await this.access.client.stream(this.request({ previous }), ({ body }) =>
        this.read(body, take),
      );
    } finally {
      // The cursor has moved past these, so they are passed on even if the read broke off.
      thinOut();
      for (const line of held) output.add(line);
    }
  }

  /** Returns when the container stops, or has been quiet for long. */
  follow(): Promise<void> {
    const { client, tuning } = this.access;
    const request = { ...this.request({ follow: true }), idleTimeout: tuning.logIdleTimeout };
    const take = (line: StampedLine): void => this.reading.output.addUnlessFlooded(line);
    return client
      .stream(request, ({ body }) => this.read(body, take))
      .catch((error: unknown) => {
        if (!(error instanceof SilenceError)) throw error;
      });
  }

  private request(query: ApiRequest['query']): ApiRequest {
    const { target, cursor, signal } = this.reading;
    const { namespace, pod, container } = target;
    return {
      path: logPath(namespace, pod),
      query: { container, timestamps: true, sinceTime: cursor.sinceTime, ...query },
      signal,
    };
  }

  private async read(
    body: AsyncIterable<Buffer>,
    take: (line: StampedLine) => void,
  ): Promise<void> {
    const { cursor, output, signal } = this.reading;
    const isNew = cursor.beginRead();
    let kubeletError: string | undefined;
    await readLines(body, this.access.tuning.logLineBytes, (text, wasCut) => {
      signal.throwIfAborted();
      const line = parseStampedLine(text);
      kubeletError = line ? undefined : text;
      if (!line || !isNew(line)) return;
      if (wasCut) output.countDropped('a very long line was cut short');
      take(line);
    });
    if (kubeletError) throw new KubeletError(`the kubelet says: ${kubeletError.slice(0, 300)}`);
  }
}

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
        const mayStream = this.streaming.size < this.access.tuning.logStreams;
        await (mayStream ? this.follow() : this.rest(this.access.tuning.logPollInterval));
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
    await this.rest(jittered(backoff(this.shortStreams, firstBackoff, longestBackoff)));
  }

  private async rest(length: number): Promise<void> {
    this.stopping.signal.throwIfAborted();
    this.resting = new AbortController();
    await pause(length, this.resting.signal);
  }
}
