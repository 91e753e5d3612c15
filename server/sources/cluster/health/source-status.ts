import type { ConnectionChanged } from '@/lib/model/observation';
import type { Time } from '@/lib/model/time';

/** Decides when a source is `live`: it is reachable, knows its kinds, and has made up for any gap. */
export class SourceStatus {
  private current?: ConnectionChanged;
  private isReachable = false;
  private knowsKinds = false;
  private readonly lagging = new Set<object>();

  constructor(
    private readonly now: () => Time,
    private readonly onChange: (change: ConnectionChanged) => void,
  ) {}

  connecting(): void {
    this.change({ type: 'connection', state: 'connecting', at: this.now() });
  }

  /** A gap that is already open keeps its start. */
  stale(since: Time, why: string): void {
    const open = this.current?.state === 'stale' ? this.current : undefined;
    if (open?.why === why) return;
    this.change({ type: 'connection', state: 'stale', at: open?.at ?? since, why });
  }

  setReachable(isReachable: boolean): void {
    this.isReachable = isReachable;
    this.review();
  }

  kindsAnnounced(): void {
    this.knowsKinds = true;
    this.review();
  }

  fellBehind(reader: object): void {
    this.lagging.add(reader);
  }

  /** This is also called for a reader that has stopped, or that has reported a fault of its own. */
  caughtUp(reader: object): void {
    if (this.lagging.delete(reader)) this.review();
  }

  private review(): void {
    const state = this.current?.state;
    if (state === 'live' || !this.isReachable || !this.knowsKinds) return;
    if (state === 'stale' && this.lagging.size > 0) return;
    this.change({ type: 'connection', state: 'live', at: this.now() });
  }

  private change(change: ConnectionChanged): void {
    this.current = change;
    this.onChange(change);
  }
}
