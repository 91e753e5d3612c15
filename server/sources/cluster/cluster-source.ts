// A cluster source turns one API server into observations. `kinds/` finds out what the cluster serves,
// `watch/` lists and watches the kinds that are selected or demanded, and `logs/` follows controllers'
// pods. All of them send their requests through `client/`, and wait on `health/` while the server is
// down. Every timeout and limit is in tuning.ts.
import { originOf } from '@/lib/model/observation';
import type { Demand, LogTarget, Observation } from '@/lib/model/observation';
import type { Selection } from '@/lib/model/selection';
import type { Time } from '@/lib/model/time';
import type { ClusterOptions } from '@/server/config/config';
import type { KnownCluster, LiveSource, Observer, SourceIdentity } from '../source';
import type { ApiClient } from './client/api-client';
import type { ClusterAccess } from './cluster-access';
import { recognise, uidReader } from './cluster-identity';
import { ClusterReviewer } from './cluster-reviewer';
import type { ClusterTarget } from './cluster-targets';
import { ClusterClock } from './health/cluster-clock';
import { Link } from './health/link';
import { SourceStatus } from './health/source-status';
import { PodLogs } from './logs/pod-logs';
import type { Tuning } from './tuning';
import { DirectGets } from './watch/direct-gets';
import type { WatchSettings } from './watch/kind-watch';
import { Watches } from './watch/watches';

/** Delivers observations in batches, on a later turn, so that the engine is never re-entered. */
class Outbox {
  private waiting: Observation[] = [];
  private observer?: Observer;

  open(observer: Observer): void {
    this.observer = observer;
    setImmediate(() => this.flush());
  }

  add(observation: Observation): void {
    if (this.waiting.push(observation) === 1) setImmediate(() => this.flush());
  }

  flush(): void {
    if (!this.observer || this.waiting.length === 0) return;
    const observations = this.waiting;
    this.waiting = [];
    this.observer(observations);
  }

  close(): void {
    this.observer = undefined;
  }
}

export class ClusterSource implements LiveSource {
  readonly identity: SourceIdentity;
  readonly reviewer: ClusterReviewer;
  private readonly client: ApiClient;
  private readonly outbox = new Outbox();
  private readonly clock: ClusterClock;
  private readonly link: Link;
  private readonly watches: Watches;
  private readonly gets: DirectGets;
  private readonly logs?: PodLogs;
  private isStopped = false;

  constructor({ identity, client, home }: ClusterTarget, options: ClusterOptions, tuning: Tuning) {
    const now = (): Time => this.now();
    const emit = (observation: Observation): void => this.emit(observation);
    this.identity = identity;
    this.client = client;
    this.reviewer = new ClusterReviewer(client);
    this.clock = new ClusterClock(tuning);
    const status = new SourceStatus(now, emit);
    const warn = (text: string): void => emit({ type: 'warning', text });
    this.link = new Link({ client, clock: this.clock, tuning }, status, warn);

    const access: ClusterAccess = { client, link: this.link, tuning, now, emit };
    const settings: WatchSettings = {
      named: options.namespaces,
      home,
      selector: options.selector,
      onLeftSelector: (key) => this.gets.want(key),
    };
    this.watches = new Watches(access, settings, options.selection);
    this.gets = new DirectGets(access, this.watches.catalog, (key) => this.watches.isResource(key));
    this.logs = options.logs ? new PodLogs(access) : undefined;
  }

  async recognise(stored: KnownCluster[], signal: AbortSignal): Promise<void> {
    const readUid = uidReader(this.client, signal);
    Object.assign(this.identity, await recognise(this.identity, stored, readUid));
  }

  now(): Time {
    return this.clock.now();
  }

  start(observe: Observer): void {
    this.outbox.open(observe);
    this.link.start();
    this.watches.start();
  }

  want(demand: Demand): void {
    if (this.isStopped) return;
    if (demand.type === 'kind') this.watches.demand(demand, demand.namespace);
    else if (demand.type === 'release') this.watches.release(demand, demand.namespace);
    else if (demand.type === 'object') this.gets.want(demand.key);
    else if (this.logs) this.logs.follow(demand.containers);
    else this.refuseLogs(demand.containers);
  }

  reselect(selection: Selection): void {
    if (!this.isStopped) this.watches.reselect(selection);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.outbox.close();
    this.watches.stop();
    this.gets.stop();
    this.logs?.stop();
    this.link.stop();
  }

  private emit(observation: Observation): void {
    this.gets.notice(observation);
    this.outbox.add(observation);
    // After a sleep, this must arrive before anyone reads the clock.
    if (observation.type === 'connection' && observation.state === 'stale') this.outbox.flush();
  }

  private refuseLogs(containers: LogTarget[]): void {
    const why = 'reading logs is turned off (--no-logs)';
    for (const origin of containers.map(originOf)) {
      this.emit({ type: 'log-coverage', origin, state: 'forbidden', at: this.now(), why });
    }
  }
}
