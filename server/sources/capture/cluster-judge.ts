import { createHash } from 'node:crypto';
import type { CapturedCluster } from '@/lib/capture/captured-cluster';
import type { LogLine, LogOrigin } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';
import type { Batch } from '@/server/engine/batch';
import { Engine } from '@/server/engine/engine';
import type { EngineSettings } from '@/lib/profiles/profile-set';
import type { SourceIdentity } from '@/server/sources/source';
import type { LogSink } from './log-pass';
import { checkMemory } from './memory';

/** How many objects are sent, or judged, between two looks at the memory that is left. */
const SLICE = 200;

export interface JudgingOptions {
  settings: EngineSettings;
  /** Judge as of this time, and ignore what is later. */
  at?: Time;
  /** False where only verdicts are wanted, and no timelines. */
  keepsHistory?: boolean;
  /** Makes the keys of its sources differ from those of an equal capture. */
  keySalt?: string;
  isUndated?: boolean;
}

/** The same objects have the same key wherever they are kept, and however they were packed. */
function sourceKey(cluster: CapturedCluster, distinction: string): string {
  const hash = createHash('sha256')
    .update(distinction)
    .update(cluster.versions().sort().join('\n'));
  return `capture-${hash.digest('hex').slice(0, 16)}`;
}

/** Feeds one cluster of a capture to an engine of its own. */
export class ClusterJudge implements LogSink {
  readonly identity: SourceIdentity;
  readonly engine: Engine;
  /** A container's log may be in a capture twice, from two tools. */
  private readonly endedLogs = new Set<string>();

  constructor(
    name: { cluster: string; isOnlyOne: boolean },
    readonly captured: CapturedCluster,
    private readonly now: () => Time,
    private readonly options: JudgingOptions,
  ) {
    const { settings, at, keepsHistory, isUndated, keySalt = '' } = options;
    const key = sourceKey(captured, keySalt + (name.isOnlyOne ? '' : name.cluster));
    this.identity = { key, cluster: name.cluster, type: 'capture' };
    this.engine = new Engine({
      identity: this.identity,
      now,
      settings,
      horizon: at,
      keepsHistory,
      isUndated,
    });
  }

  sendObjects(): void {
    let sent = 0;
    for (const observation of this.captured.objects(
      () => this.engine.newestEvidence ?? this.now(),
    )) {
      this.engine.observe([observation]);
      if (++sent % SLICE === 0) checkMemory();
    }
  }

  lines(origin: LogOrigin, lines: LogLine[]): void {
    if (!this.endedLogs.has(origin.id)) this.engine.observe([{ type: 'log', origin, lines }]);
  }

  ended(origin: LogOrigin, dropped: number): void {
    if (origin.namespace && origin.container) this.endedLogs.add(origin.id);
    this.engine.observe([
      { type: 'log-coverage', origin, state: 'ended', at: this.now(), dropped },
    ]);
  }

  /** Sends what had to wait until it was known when the capture was taken. */
  finish(taken: Time): void {
    const at = this.now();
    this.engine.observe([
      ...this.captured.dated(taken),
      ...this.captured.coverage(at),
      { type: 'connection', state: 'capture', at },
    ]);
  }

  /** Judges in slices. Without history, nothing needs their batches, so they are not kept. */
  judge(): Batch[] {
    const batches: Batch[] = [];
    while (this.engine.hasWork) {
      const batch = this.engine.flush(SLICE);
      if (this.options.keepsHistory !== false) batches.push(batch);
      checkMemory();
    }
    return batches;
  }
}
