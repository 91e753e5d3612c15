import { asNumber } from '@/lib/model/json';
import type { JsonObject } from '@/lib/model/json';
import { guessPlural } from '@/lib/model/kind';
import { groupOf } from '@/lib/model/kube';
import { originOf } from '@/lib/model/observation';
import { DAY, formatTime } from '@/lib/model/time';
import type { SimulatedCluster } from './cluster';
import type { Condition, Handle } from './handle';
import { CONTAINER, Workload } from './workload';

const RBAC = 'rbac.authorization.k8s.io';
/** Older than anything that an operator looks after. */
const INSTALLED_AGO = 90 * DAY;

export interface OperatorPlan {
  /** `namespace/name` of its Deployment. */
  path: string;
  apiVersion: string;
  kinds: string[];
  clusterScoped?: string[];
  labels?: Record<string, string>;
  /** The field manager of its writes. */
  manager?: string;
  logFormat?: 'json' | 'console';
}

/** An installed operator: its kinds, its pod and rights, and what it can write. */
export class Operator {
  readonly workload: Workload;

  constructor(
    readonly cluster: SimulatedCluster,
    private readonly plan: OperatorPlan,
  ) {
    const [group = '', version = ''] = plan.apiVersion.split('/');
    for (const kind of plan.kinds) {
      const namespaced = !plan.clusterScoped?.includes(kind);
      const names = { group, version, kind, plural: guessPlural(kind), shortNames: [] };
      cluster.kinds.push({ ...names, namespaced, declaresStatus: true });
    }
    this.workload = cluster.schedule.backdate(INSTALLED_AGO, () => this.install());
  }

  create(kind: string, path: string, spec: JsonObject, metadata?: JsonObject): Handle {
    return this.cluster.create(path, { apiVersion: this.plan.apiVersion, kind, metadata, spec });
  }

  report(resource: Handle, fields: JsonObject, conditions?: Condition[]): void {
    resource.report(this.plan.manager ?? 'manager', fields, conditions);
  }

  /** The commonest status: one Ready condition, for the present generation. */
  reportReady(resource: Handle, status: Condition['status'], reason: string, message = ''): void {
    const observedGeneration = resource.generation;
    this.report(resource, { observedGeneration }, [{ type: 'Ready', status, reason, message }]);
  }

  log(message: string, fields: JsonObject = {}, logger?: string): void {
    const level = fields.error === undefined ? 'info' : 'error';
    const ts = formatTime(this.cluster.schedule.now);
    const columns = [ts, level.toUpperCase(), logger, message, JSON.stringify(fields)];
    const text =
      this.plan.logFormat === 'console'
        ? columns.filter(Boolean).join('\t')
        : JSON.stringify({ level, ts, logger, msg: message, ...fields });
    const { namespace, name: pod } = this.workload.pod.key;
    this.cluster.log(originOf({ namespace, pod, container: CONTAINER }), text);
  }

  /** Logs with the keys that controller-runtime adds. */
  logAbout({ key }: Handle, message: string, error?: string): void {
    const { group, kind, name } = key;
    const named = key.namespace === '' ? { name } : { name, namespace: key.namespace };
    const controller = { controller: kind.toLowerCase(), controllerGroup: group };
    const subject = { controllerKind: kind, [kind]: named, ...named };
    this.log(message, { ...controller, ...subject, reconcileID: this.cluster.uuid(), error });
  }

  /** A repeat raises the count of the Event that is already there. */
  event(about: Handle, type: 'Normal' | 'Warning', reason: string, message: string): void {
    const { cluster } = this;
    const { apiVersion, kind, metadata } = about.object;
    const { uid = '', namespace = 'default' } = metadata;
    const name = `${metadata.name}.${uid.slice(0, 8)}.${reason.toLowerCase()}`;
    const lastTimestamp = cluster.timestamp();
    const earlier = cluster.get({ group: '', kind: 'Event', namespace, name });
    if (earlier) {
      cluster.put({
        ...earlier,
        message,
        lastTimestamp,
        count: (asNumber(earlier.count) ?? 1) + 1,
      });
      return;
    }
    cluster.create(`${namespace}/${name}`, {
      apiVersion: 'v1',
      kind: 'Event',
      involvedObject: { apiVersion, kind, name: metadata.name, namespace: metadata.namespace, uid },
      source: { component: `${kind.toLowerCase()}-controller` },
      type,
      reason,
      message,
      count: 1,
      firstTimestamp: lastTimestamp,
      lastTimestamp,
    });
  }

  private install(): Workload {
    const { cluster, plan } = this;
    const [namespace, name = ''] = plan.path.split('/');
    const resources = plan.kinds.map(guessPlural).flatMap((plural) => [plural, `${plural}/status`]);
    const verbs = ['get', 'list', 'watch', 'update', 'patch'];
    const rules = [{ apiGroups: [groupOf(plan.apiVersion)], resources, verbs }];
    cluster.create(name, { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', rules });
    cluster.create(name, {
      apiVersion: `${RBAC}/v1`,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace }],
    });
    const workload = new Workload(cluster, plan.path, plan.labels);
    this.holdLease(workload);
    return workload;
  }

  private holdLease(workload: Workload): void {
    const { cluster } = this;
    const holderIdentity = `${workload.pod.key.name}_${cluster.uuid()}`;
    const spec = { holderIdentity, leaseDurationSeconds: 60, renewTime: cluster.timestamp() };
    const manifest = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', spec };
    const lease = cluster.create(`${this.plan.path}-leader-election`, manifest, 'manager');
    cluster.heartbeats.push(() => {
      if (workload.isUp) lease.edit('manager', { renewTime: cluster.timestamp() });
    });
  }
}
