import { setMaxListeners } from 'node:events';
import { backoff, jittered } from '@/lib/model/backoff';
import type { Time } from '@/lib/model/time';
import { pause } from '@/server/common/pause';
import { logInAndProbe, probe } from './probe';
import type { ProbeParts } from './probe';
import type { SourceStatus } from './source-status';

/**
 * Tracks whether the API server can be reached. While it cannot, only one probe retries and all
 * watches wait, so that a server which is coming back does not get a thousand requests at once.
 */
export class Link {
  /** Pending for as long as the link is down. */
  private recovery?: Promise<void>;
  private checking?: Promise<void>;
  private confirmedAt: Time = 0;
  private hasWarnedOfSkew = false;
  private readonly stopping = new AbortController();

  constructor(
    private readonly parts: ProbeParts,
    readonly status: SourceStatus,
    private readonly warn: (text: string) => void,
  ) {
    setMaxListeners(Infinity, this.stopping.signal);
  }

  start(): void {
    const { client, clock } = this.parts;
    client.pool.onSilence = (since) =>
      this.lose(clock.fromWall(since), `the connection to ${client.server.origin} went silent`);
    clock.start((sleptAt) => this.lose(sleptAt, 'this machine was asleep'));
    this.status.connecting();
    this.recovery = this.recover(clock.now(), 0);
    void this.keepProbing();
  }

  stop(): void {
    this.stopping.abort();
    this.parts.clock.stop();
    this.parts.client.close();
  }

  async whenUp(): Promise<void> {
    await this.recovery;
  }

  /** After a request has failed, tells whether the whole API server is down. */
  async isServerDown(): Promise<boolean> {
    if (!this.recovery) await this.check(this.parts.clock.now());
    return this.recovery !== undefined;
  }

  private async keepProbing(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await pause(this.parts.tuning.probeInterval, signal);
      if (!this.recovery) await this.check(this.confirmedAt);
    }
  }

  private check(goodUntil: Time): Promise<void> {
    const run = async (): Promise<void> => {
      // One failure may be that of an old connection, or of one server among several.
      const fault = (await this.probe()) && (await this.probe());
      if (fault) this.lose(goodUntil, fault);
    };
    this.checking ??= run().finally(() => (this.checking = undefined));
    return this.checking;
  }

  private lose(since: Time, why: string): void {
    if (this.recovery || this.stopping.signal.aborted) return;
    this.status.setReachable(false);
    this.status.stale(since, why);
    this.parts.client.pool.discard();
    this.recovery = this.recover(since, 1);
  }

  private async recover(since: Time, failuresSoFar: number): Promise<void> {
    const { signal } = this.stopping;
    const { firstBackoff, longestProbeBackoff } = this.parts.tuning;
    for (let failures = failuresSoFar; !signal.aborted; failures += 1) {
      if (failures > 0)
        await pause(jittered(backoff(failures, firstBackoff, longestProbeBackoff)), signal);
      const fault = await this.probe(failures === 0 ? logInAndProbe : probe);
      if (!fault) break;
      this.status.stale(since, fault);
      this.parts.client.pool.discard();
    }
    this.recovery = undefined;
    this.status.setReachable(true);
  }

  private async probe(ask = probe): Promise<string | undefined> {
    const fault = await ask(this.parts, this.stopping.signal);
    if (fault) return fault;
    const { clock } = this.parts;
    this.confirmedAt = clock.now();
    if (clock.skew && !this.hasWarnedOfSkew) {
      this.hasWarnedOfSkew = true;
      this.warn(clock.skew);
    }
    return undefined;
  }
}
