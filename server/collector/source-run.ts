import { isDeepStrictEqual } from 'node:util';
import type { Source } from '@/lib/api/overview';
import type { RivalClaim } from '@/server/engine/batch';
import { Engine } from '@/server/engine/engine';
import type { EngineSettings } from '@/lib/profiles/profile-set';
import type { LiveSource, Selection } from '@/server/sources/source';
import { EVERYTHING } from '@/server/store/scope';
import type { Store, SourceWriter } from '@/server/store/store';
import { Throttle } from '@/server/common/throttle';
import { Committer } from './committer';
import type { CommitListener } from './committer';
import { Pump } from './pump';

export interface RunContext {
  store: Store;
  settings: EngineSettings;
  /** From the flags. It applies while none is chosen in the dashboard. */
  selection: Selection;
  signal: AbortSignal;
  /** Answers the source's access reviews. Returns how to stop. */
  answerReviews(source: LiveSource): Promise<(() => Promise<void>) | undefined>;
  reportError(error: unknown): void;
}

export type RunEnding = 'stopped' | 'retired' | 'lost';

const FOLLOW_STORE_EVERY = 250;

/** One source, for as long as we hold the right to write it. */
export class SourceRun {
  private readonly end = new AbortController();
  private selection: Selection;
  private rivals: RivalClaim[] = [];
  private wasListed = false;

  constructor(
    private readonly source: LiveSource,
    private readonly writer: SourceWriter,
    private readonly context: RunContext,
    private readonly listener: CommitListener,
  ) {
    this.selection = context.selection;
  }

  /** Throws whatever broke it. Either way the source is stopped and the writer closed. */
  async run(): Promise<RunEnding> {
    const stop = (): void => this.finish('stopped');
    this.context.signal.addEventListener('abort', stop);
    if (this.context.signal.aborted) stop();
    void this.writer.lost.then(() => this.finish('lost'));
    let stopAnswering: (() => Promise<void>) | undefined;
    try {
      stopAnswering = await this.context.answerReviews(this.source);
      await this.collect();
    } catch (error) {
      this.end.abort(error);
    } finally {
      this.context.signal.removeEventListener('abort', stop);
      await Promise.allSettled([stopAnswering?.(), this.source.stop(), this.writer.close()]);
    }
    const reason: unknown = this.end.signal.reason;
    if (typeof reason !== 'string') throw reason;
    // Retiring takes the right to write away too, and may do so before we have noticed.
    if (reason === 'lost' && this.isRetired(await this.stored())) return 'retired';
    return reason as RunEnding;
  }

  private finish(ending: RunEnding): void {
    this.end.abort(ending);
  }

  private async collect(): Promise<void> {
    const pump = await this.createPump();
    const follow = (): Promise<void> => this.followStore(pump);
    await follow();
    const follower = new Throttle(FOLLOW_STORE_EVERY, follow, this.context.reportError);
    const stopListening = this.context.store.onCommit(() => follower.request());
    try {
      if (this.end.signal.aborted) return;
      await pump.run();
      if (this.end.signal.reason === 'stopped') await pump.drain();
    } finally {
      stopListening();
      follower.stop();
    }
  }

  private async createPump(): Promise<Pump> {
    const { source, writer, listener, end } = this;
    const engine = new Engine({
      identity: source.identity,
      now: () => source.now(),
      settings: this.context.settings,
      want: (demand) => source.want(demand),
      recalled: await writer.recall(),
    });
    return new Pump(source, engine, new Committer(writer, listener, end.signal), end);
  }

  private async stored(): Promise<Source | undefined> {
    const sources = await this.context.store.sources(EVERYTHING);
    const stored = sources.find(({ key }) => key === this.source.identity.key);
    this.wasListed ||= stored !== undefined;
    return stored;
  }

  /** One that was retired before this run is read, and comes back if it answers. */
  private isRetired(stored: Source | undefined): boolean {
    return this.wasListed && !stored;
  }

  /** Takes in what others wrote: a retirement, a choice of kinds, and other clusters' claims. */
  private async followStore(pump: Pump): Promise<void> {
    const stored = await this.stored();
    if (this.isRetired(stored)) return this.finish('retired');
    const rivals = await this.writer.rivals();
    if (this.end.signal.aborted) return;

    const selection = stored?.selection ?? this.context.selection;
    if (!isDeepStrictEqual(selection, this.selection)) this.source.reselect(selection);
    if (!isDeepStrictEqual(rivals, this.rivals)) pump.setRivals(rivals);
    this.selection = selection;
    this.rivals = rivals;
  }
}
