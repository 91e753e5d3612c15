import { createHash } from 'node:crypto';
import type { KindInfo } from '@/lib/model/kind';
import { keyOf, keyText } from '@/lib/model/kube';
import type { KubeObject, ObjectKey } from '@/lib/model/kube';
import type { LogLine, LogOrigin } from '@/lib/model/observation';
import { HOUR, SECOND, formatTime } from '@/lib/model/time';
import type { Time } from '@/lib/model/time';
import { Handle } from './handle';
import type { Manifest } from './handle';
import { Schedule } from './schedule';

/** How long Events and log lines are kept. */
const RETENTION = HOUR;
const HEARTBEAT_INTERVAL = 15 * SECOND;

export interface ClusterListener {
  changed(object: KubeObject): void;
  deleted(object: KubeObject): void;
  logged(origin: LogOrigin, line: LogLine): void;
}

/** Just enough of an API server and a kubelet for scripts to act on. */
export class SimulatedCluster {
  readonly schedule: Schedule;
  readonly kinds: KindInfo[] = [];
  /** Renewals of Leases. They are too many to replay, so they happen only when someone looks. */
  readonly heartbeats: (() => void)[] = [];
  listener: ClusterListener | undefined;
  private readonly objects = new Map<string, KubeObject>();
  private readonly logs = new Map<string, Required<LogLine>[]>();
  private counter = 0;
  private version = 1_000_000;
  private lastHeartbeat = 0;

  constructor(
    readonly name: string,
    start: Time,
  ) {
    this.schedule = new Schedule(start);
    this.schedule.every(RETENTION / 4, () => this.expireEvents());
  }

  /** The present in whole seconds, as objects have it. */
  timestamp(): string {
    return formatTime(Math.floor(this.schedule.now / SECOND) * SECOND);
  }

  /** Looks random, and is the same in every run. */
  hex(length: number): string {
    const seed = `${this.name}/${this.counter++}`;
    return createHash('sha256').update(seed).digest('hex').slice(0, length);
  }

  uuid(): string {
    return this.hex(30).replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-');
  }

  /** `path` is `namespace/name`, or the name of a cluster-scoped object. */
  create(path: string, manifest: Manifest, manager = 'kustomize-controller'): Handle {
    return Handle.create(this, path, manifest, manager);
  }

  secret(path: string, keys: string[], owner?: Handle): Handle {
    const data = Object.fromEntries(keys.map((key) => [key, '']));
    const metadata = owner?.asOwner();
    return this.create(path, { apiVersion: 'v1', kind: 'Secret', metadata, type: 'Opaque', data });
  }

  get(key: ObjectKey): KubeObject | undefined {
    return this.objects.get(keyText(key));
  }

  all(): KubeObject[] {
    return [...this.objects.values()];
  }

  /** Stored objects are never changed afterwards, because the engine may keep them. */
  put(object: KubeObject): KubeObject {
    const resourceVersion = String(this.version++);
    const stored = { ...object, metadata: { ...object.metadata, resourceVersion } };
    this.objects.set(keyText(keyOf(stored)), stored);
    this.listener?.changed(stored);
    return stored;
  }

  remove(object: KubeObject): void {
    if (this.objects.delete(keyText(keyOf(object)))) this.listener?.deleted(object);
  }

  log(origin: LogOrigin, text: string): void {
    const line = { at: this.schedule.now, text };
    this.logs.set(origin.id, [...this.backlog(origin), line]);
    this.listener?.logged(origin, line);
  }

  backlog(origin: LogOrigin): Required<LogLine>[] {
    return this.logs.get(origin.id)?.filter(({ at }) => at > this.schedule.now - RETENTION) ?? [];
  }

  renewLeases(): void {
    if (this.schedule.now - this.lastHeartbeat < HEARTBEAT_INTERVAL) return;
    this.lastHeartbeat = this.schedule.now;
    for (const renew of this.heartbeats) renew();
  }

  private expireEvents(): void {
    const oldest = formatTime(this.schedule.now - RETENTION);
    for (const object of this.all()) {
      const { kind, lastTimestamp } = object;
      if (kind === 'Event' && String(lastTimestamp) < oldest) this.remove(object);
    }
  }
}
