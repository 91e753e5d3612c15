import type { KindInfo } from '@/lib/model/kind';
import { keyOf, kindName } from '@/lib/model/kube';
import type { GroupKind, KubeObject, ObjectKey } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import type {
  CoverageState,
  Demand,
  LogLine,
  LogOrigin,
  LogTarget,
  Observation,
} from '@/lib/model/observation';
import { selects } from '@/lib/model/selection';
import type { Selection } from '@/lib/model/selection';
import type { ClusterListener, SimulatedCluster } from './simulation/cluster';

interface Watch extends GroupKind {
  /** Empty for every namespace. */
  namespace: string;
  selected: boolean;
}

const EVENTS: Watch = { group: '', kind: 'Event', namespace: '', selected: false };

function watchId(kind: GroupKind, namespace: string): string {
  return `${kindName(kind)}/${namespace}`;
}

/** Turns what happens in a simulated cluster into what a source would see of it. */
export class DemoFeed implements ClusterListener {
  private pending: Observation[] = [];
  private readonly watches = new Map<string, Watch>();
  private readonly demanded = new Set<string>();
  private followed = new Set<string>();

  constructor(private readonly cluster: SimulatedCluster) {}

  /** What has been seen since the last call. */
  take(): Observation[] {
    return this.pending.splice(0);
  }

  connect(selection: Selection): void {
    this.pending.push(...this.cluster.kinds.map((kind) => ({ type: 'kind' as const, kind })));
    this.select(selection);
    this.watch(EVENTS);
    this.pending.push({ type: 'connection', state: 'live', at: this.cluster.schedule.now });
  }

  select(selection: Selection): void {
    for (const info of this.cluster.kinds) this.selectKind(info, selects(selection, info));
  }

  answer(demand: Demand): void {
    if (demand.type === 'logs') return this.follow(demand.containers);
    if (demand.type === 'object') return this.fetch(demand.key);
    const { group, kind, namespace } = demand;
    const id = watchId(demand, namespace);
    const existing = this.watches.get(id);
    if (demand.type === 'release') {
      this.demanded.delete(id);
      if (existing !== EVENTS && !existing?.selected) this.watches.delete(id);
      return;
    }
    this.demanded.add(id);
    if (existing) this.cover(existing, 'listed');
    else this.watch({ group, kind, namespace, selected: false });
  }

  changed(object: KubeObject): void {
    if (this.isWatched(keyOf(object))) this.send(object, this.cluster.schedule.now);
  }

  deleted(object: KubeObject): void {
    const key = keyOf(object);
    const at = this.cluster.schedule.now;
    if (this.isWatched(key)) this.pending.push({ type: 'gone', key, uid: object.metadata.uid, at });
  }

  logged(origin: LogOrigin, line: LogLine): void {
    if (this.followed.has(origin.id)) this.pending.push({ type: 'log', origin, lines: [line] });
  }

  private selectKind({ group, kind }: KindInfo, selected: boolean): void {
    const watch = { group, kind, namespace: '', selected };
    const id = watchId(watch, '');
    const existing = this.watches.get(id);
    if (selected === (existing?.selected ?? false)) return;
    if (existing?.selected) this.cover(existing, 'dropped');
    if (selected || this.demanded.has(id)) this.watch(watch);
    else this.watches.delete(id);
  }

  private isWatched(key: ObjectKey): boolean {
    return this.watches.has(watchId(key, '')) || this.watches.has(watchId(key, key.namespace));
  }

  private isSupporting(kind: GroupKind): boolean {
    return !this.watches.get(watchId(kind, ''))?.selected;
  }

  private watch(watch: Watch): void {
    this.watches.set(watchId(watch, watch.namespace), watch);
    for (const object of this.cluster.all()) {
      if (object.kind !== watch.kind) continue;
      const { group, namespace } = keyOf(object);
      if (group === watch.group && ['', namespace].includes(watch.namespace)) this.send(object);
    }
    this.cover(watch, 'listed');
  }

  private cover(watch: Watch, state: CoverageState): void {
    this.pending.push({ type: 'coverage', ...watch, state, at: this.cluster.schedule.now });
  }

  /** A watch leaves out the data of Secrets and ConfigMaps. */
  private send(whole: KubeObject, at?: number): void {
    const { data, ...object } = whole;
    this.pending.push({ type: 'object', object, at, supporting: this.isSupporting(keyOf(whole)) });
  }

  private fetch(key: ObjectKey): void {
    const object = this.cluster.get(key);
    if (object) this.pending.push({ type: 'object', object, supporting: this.isSupporting(key) });
    else this.pending.push({ type: 'gone', key, at: this.cluster.schedule.now });
  }

  private follow(containers: LogTarget[]): void {
    const origins = containers.map(originOf);
    const at = this.cluster.schedule.now;
    for (const origin of origins) {
      const lines = this.followed.has(origin.id) ? [] : this.cluster.backlog(origin);
      if (lines.length > 0) this.pending.push({ type: 'log', origin, lines });
      this.pending.push({ type: 'log-coverage', origin, state: 'following', at });
    }
    this.followed = new Set(origins.map(({ id }) => id));
  }
}
