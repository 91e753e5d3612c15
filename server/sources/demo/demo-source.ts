import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Demand, Observation } from '@/lib/model/observation';
import { MINUTE, SECOND } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import type { Selection } from '@/lib/model/selection';
import type { LiveSource, Observer, SourceIdentity } from '@/server/sources/source';
import { DemoFeed } from './demo-feed';
import type { SimulatedCluster } from './simulation/cluster';

/** History is judged at least this often, so that what depends on time passing happens in it. */
const REPLAY_STEP = 4 * MINUTE;
const LIVE_STEP = SECOND;

export interface Outage {
  from: Time;
  to: Time;
}

/** Replays a simulated cluster's history by moving its clock, and then keeps pace with the real one. */
export class DemoSource implements LiveSource {
  readonly identity: SourceIdentity;
  private selection: Selection = { select: [], exclude: [] };
  private feed: DemoFeed | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly cluster: SimulatedCluster,
    private readonly realNow: () => Time,
    private readonly outage?: Outage,
  ) {
    this.identity = { key: `demo-${cluster.name}`, cluster: cluster.name, type: 'demo' };
  }

  now(): Time {
    return this.cluster.schedule.now;
  }

  start(observe: Observer): void {
    const feed = new DemoFeed(this.cluster);
    this.feed = this.cluster.listener = feed;
    this.cluster.renewLeases();
    feed.connect(this.selection);
    void this.catchUp(feed, observe);
  }

  want(demand: Demand): void {
    this.feed?.answer(demand);
  }

  reselect(selection: Selection): void {
    this.selection = selection;
    this.feed?.select(selection);
  }

  async stop(): Promise<void> {
    clearTimeout(this.timer);
    this.feed = this.cluster.listener = undefined;
  }

  private async catchUp(feed: DemoFeed, observe: Observer): Promise<void> {
    const end = this.realNow();
    do {
      this.step(feed, observe, end);
      await yieldToOthers();
      if (this.feed !== feed) return;
    } while (this.now() < end);
    const wait = this.realNow() - end < LIVE_STEP ? LIVE_STEP : 0;
    this.timer = setTimeout(() => void this.catchUp(feed, observe), wait);
  }

  private step(feed: DemoFeed, observe: Observer, end: Time): void {
    this.deliver(feed, observe);
    const { schedule } = this.cluster;
    const next = Math.min(end, schedule.now + REPLAY_STEP, schedule.nextDue());
    const { outage } = this;
    const isCutOff = outage && schedule.now < outage.from && next >= outage.from;
    if (isCutOff) return this.sitOut(outage, feed, observe);
    schedule.advanceTo(next);
    this.cluster.renewLeases();
    this.deliver(feed, observe);
  }

  /** Observing may raise demands, whose answers are due at the same moment. */
  private deliver(feed: DemoFeed, observe: Observer): void {
    for (let seen = feed.take(); seen.length > 0; seen = feed.take()) observe(seen);
  }

  /** What changed meanwhile arrives at the end, as a list brings it: with no time of its own. */
  private sitOut({ from, to }: Outage, feed: DemoFeed, observe: Observer): void {
    const { schedule } = this.cluster;
    schedule.advanceTo(from);
    const why = 'the API server stopped answering';
    observe([...feed.take(), { type: 'connection', state: 'stale', at: from, why }]);
    schedule.advanceTo(to);
    this.cluster.renewLeases();
    const missed = feed.take().map((seen): Observation => {
      if (seen.type === 'gone') return { ...seen, at: to };
      return seen.type === 'object' ? { ...seen, at: undefined } : seen;
    });
    observe([...missed, { type: 'connection', state: 'live', at: to }]);
  }
}
