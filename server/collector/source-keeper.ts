import type { Logger } from 'pino';
import { backoff } from '@/lib/model/backoff';
import { SECOND } from '@/lib/model/time';
import type { Batch } from '@/server/engine/batch';
import type { LiveSource } from '@/server/sources/source';
import { pause } from '@/server/common/pause';
import { messageOf, UserError } from '@/server/common/user-error';
import type { Trouble } from './messages';
import { SourceRun } from './source-run';
import type { RunContext } from './source-run';

/** `excused`: another collector has it, or it is retired. `failing`: it cannot be read or saved. */
export type Progress = 'reading' | 'judged' | 'excused' | 'failing';

export interface KeeperContext extends RunContext {
  log: Logger;
  /** A source that was stopped cannot be started again. */
  renew(source: LiveSource): Promise<LiveSource>;
  onProgress(): void;
  onTrouble(source: string, trouble: Trouble | undefined): void;
}

const STAND_BY_FOR = SECOND;
const LONGEST_PAUSE = 30 * SECOND;

/** Keeps one source collected: stands by while another has it, and starts over after a fault. */
export class SourceKeeper {
  progress: Progress = 'reading';
  private readonly log: Logger;
  private readonly startedAt = Date.now();
  private isSpent = false;
  private isRecognised = false;
  private failures = 0;
  private trouble: (Trouble & { key: string }) | undefined;
  private lastSaid = '';

  constructor(
    private source: LiveSource,
    private readonly context: KeeperContext,
  ) {
    this.log = context.log.child({ cluster: source.identity.cluster });
  }

  get key(): string {
    return this.source.identity.key;
  }

  async keep(): Promise<void> {
    const { signal } = this.context;
    while (!signal.aborted) {
      try {
        if ((await this.attempt()) === 'retired') return this.excuse('retired, so no longer read');
      } catch (error) {
        this.failures += 1;
        this.setTrouble(`Collecting failed, and starts over: ${messageOf(error)}`, error);
      }
      await pause(backoff(this.failures + 1, STAND_BY_FOR, LONGEST_PAUSE), signal);
    }
  }

  private async attempt(): Promise<string | undefined> {
    if (this.isSpent) {
      this.source = await this.context.renew(this.source);
      this.isSpent = this.isRecognised = false;
    }
    const { store, signal } = this.context;
    if (!this.isRecognised)
      await this.source.recognise?.(
        await store.knownClusters(this.source.identity.cluster),
        signal,
      );
    this.isRecognised = true;
    if (signal.aborted) return undefined;
    if (this.trouble?.key !== this.key) this.clearTrouble();
    const writer = await store.openSource(this.source.identity);
    if (!writer) return void this.excuse('another collector has this cluster; standing by');

    this.isSpent = true;
    const ending = await new SourceRun(this.source, writer, this.context, {
      committed: (batch) => this.noteCommit(batch),
      failed: (why) => this.setTrouble(why),
    }).run();
    if (ending === 'lost') this.say('warn', 'lost the right to write; standing by');
    return ending;
  }

  private noteCommit({ at, status: { state, ready, why } }: Batch): void {
    this.clearTrouble();
    const isReplaying = this.source.identity.type === 'demo' && at < this.startedAt;
    if (isReplaying) return;
    if (state === 'stale') {
      this.say('warn', `stale: ${why ?? 'the cluster does not answer'}`);
      this.setProgress('failing');
    } else if (ready) {
      this.failures = 0;
      this.say('info', 'live, and everything is judged');
      this.setProgress('judged');
    }
  }

  private excuse(why: string): void {
    this.failures = 0;
    this.clearTrouble();
    this.say('info', why);
    this.setProgress('excused');
  }

  private setTrouble(why: string, error?: unknown): void {
    this.trouble = { key: this.key, since: this.trouble?.since ?? Date.now(), why };
    this.context.onTrouble(this.key, this.trouble);
    this.say('error', why, error instanceof UserError ? undefined : error);
    this.setProgress('failing');
  }

  private clearTrouble(): void {
    if (this.trouble) this.context.onTrouble(this.trouble.key, undefined);
    this.trouble = undefined;
  }

  private setProgress(progress: Progress): void {
    if (progress === this.progress) return;
    this.progress = progress;
    this.context.onProgress();
  }

  /** Once for each change, however often it is tried. */
  private say(level: 'info' | 'warn' | 'error', text: string, err?: unknown): void {
    if (text !== this.lastSaid) this.log[level](err ? { err } : {}, text);
    this.lastSaid = text;
  }
}
