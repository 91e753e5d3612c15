import { jittered } from '@/lib/model/backoff';
import type { KubeObject } from '@/lib/model/kube';
import type { Time } from '@/lib/model/time';
import { hasStatus, SilenceError } from '../client/api-error';
import type { ClusterAccess } from '../cluster-access';
import { Retries } from '../health/retries';
import type { Trouble } from '../health/retries';
import { Collection, WatchError } from './collection';
import type { CollectionSpec, WatchListener } from './collection';
import type { KnownObjects } from './known-objects';

/** Ends a watch that has had no event or bookmark for too long, because it may be stuck. */
class IdleTimer {
  private readonly ending = new AbortController();
  readonly signal = this.ending.signal;
  hasExpired = false;
  private hasHeard = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly access: ClusterAccess,
    private readonly holdsObjects: () => boolean,
  ) {}

  start(): void {
    this.timer = setTimeout(() => void this.expire(), this.access.tuning.watchSilence);
  }

  hear(): void {
    this.hasHeard = true;
    this.timer?.refresh();
  }

  end(): void {
    clearTimeout(this.timer);
    this.ending.abort();
  }

  private async expire(): Promise<void> {
    // Some servers send no bookmarks, and may have a thousand empty kinds. Those take turns.
    const mayWait = !this.hasHeard && !this.holdsObjects();
    if (mayWait) await this.access.client.throttle.emptyWatchChecks.take(this.signal);
    if (this.signal.aborted) return;
    this.hasExpired = true;
    this.end();
  }
}

export type ReflectorState = Trouble | { state: 'listed'; at: Time };

export interface ReflectorListener {
  /** The server let us read. Called before any object of that answer is passed on. */
  authorized?(): void;
  stateChanged(state: ReflectorState): void;
}

/** Lists and then watches one collection, as client-go's reflector does, until it is stopped. */
export class Reflector {
  private readonly stopping = new AbortController();
  private readonly collection: Collection;
  private readonly retries: Retries;
  /** Where to resume watching. Without one, we must list. */
  private version?: string;
  /** When `version` was last known to be current. */
  private heardAt?: Time;
  private isListed = false;
  /** A watch went silent, and no watch has ended normally since. */
  private wasSilent = false;
  private idleTimer?: IdleTimer;

  constructor(
    private readonly access: ClusterAccess,
    readonly spec: CollectionSpec,
    private readonly known: KnownObjects,
    private readonly listener: ReflectorListener,
  ) {
    this.collection = new Collection(access, spec, this.stopping.signal);
    this.retries = new Retries(access, this.stopping.signal, (trouble) => {
      this.isListed = false;
      listener.stateChanged(trouble);
    });
    void this.run();
  }

  stop(): void {
    this.stopping.abort();
    this.idleTimer?.end();
  }

  private async run(): Promise<void> {
    await this.access.link.whenUp();
    while (!this.stopping.signal.aborted) {
      try {
        this.version ??= await this.list();
        await this.watch(this.version);
      } catch (error) {
        if (mustListAgain(error)) this.version = undefined;
        await this.retries.failed(error, this.heardAt);
      }
    }
  }

  private async list(): Promise<string> {
    const { lists, failingLists } = this.access.client.throttle;
    const version = await (this.retries.isInTrouble ? failingLists : lists)(async () => {
      await this.access.link.whenUp();
      const sweep = this.known.beginSweep(this.spec.namespace);
      const listedVersion = await this.collection.list((objects) => {
        this.listener.authorized?.();
        this.reportGap();
        for (const object of objects) this.known.put(object);
      });
      sweep();
      this.heardAt = this.access.now();
      return listedVersion;
    });
    // After a failure, the kind counts as listed only once its watch works too.
    if (!this.retries.isInTrouble) this.reportListed();
    return version;
  }

  private async watch(resourceVersion: string): Promise<void> {
    const idleTimer = new IdleTimer(this.access, () => this.known.hasAny(this.spec.namespace));
    this.idleTimer = idleTimer;
    let settling: NodeJS.Timeout | undefined;
    let hasSettled = false;
    const settle = (): void => {
      hasSettled = true;
      if (!this.wasSilent) this.recover();
    };
    const listener: WatchListener = {
      opened: () => {
        this.listener.authorized?.();
        if (!this.wasSilent) idleTimer.start();
        settling = setTimeout(settle, this.access.tuning.watchSettle);
      },
      event: (type, version, object) => {
        idleTimer.hear();
        this.apply(type, version, object);
      },
    };
    try {
      this.stopping.signal.throwIfAborted();
      const request = { resourceVersion, length: this.watchLength(), signal: idleTimer.signal };
      await this.collection.watch(request, listener);
    } catch (error) {
      this.wasSilent ||= idleTimer.hasExpired || error instanceof SilenceError;
      if (idleTimer.hasExpired) return;
      throw error;
    } finally {
      idleTimer.end();
      clearTimeout(settling);
    }
    // Counted as a failure, so that a server which ends every watch is not asked in a tight loop.
    if (!hasSettled) throw new Error('the watch ends as soon as it begins');
    this.heardAt = this.access.now();
    this.wasSilent = false;
    this.recover();
  }

  private watchLength(): number {
    const { client, tuning } = this.access;
    if (this.wasSilent) return tuning.watchCheck;
    return jittered(client.pool.hasPing ? tuning.watchTimeout : tuning.watchTimeoutWithoutPing);
  }

  private recover(): void {
    this.reportListed();
    this.retries.succeeded();
  }

  private apply(type: string, version: string | undefined, object: KubeObject | undefined): void {
    this.version = version ?? this.version;
    this.heardAt = this.access.now();
    if (!object) return;
    const { namespace = '', name } = object.metadata;
    if (type === 'DELETED') this.known.remove(namespace, name);
    else this.known.put(object, this.access.now());
  }

  private reportGap(): void {
    if (this.heardAt === undefined) return;
    const { group, kind } = this.spec.kind;
    this.access.emit({ type: 'gap', group, kind, from: this.heardAt, to: this.access.now() });
    this.heardAt = undefined;
  }

  private reportListed(): void {
    if (this.isListed || this.stopping.signal.aborted) return;
    this.isListed = true;
    this.listener.stateChanged({ state: 'listed', at: this.access.now() });
  }
}

/** 410: our version is too old. 504: it is too new, as after a restore. 404: the kind was away. */
function mustListAgain(error: unknown): boolean {
  return hasStatus(error, 404, 410, 504) || (error instanceof WatchError && error.status !== 429);
}
